action "patterns_team_archive" "example" {
  config {
    team_id = "example"
  }
}
