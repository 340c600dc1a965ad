data "patterns_team" "example" {
  id = patterns_team.example.id
}
