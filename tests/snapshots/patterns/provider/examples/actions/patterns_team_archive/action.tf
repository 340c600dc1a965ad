action "patterns_team_archive" "example" {
  config {
    team_id = patterns_team.example.id
  }
}
