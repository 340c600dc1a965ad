resource "patterns_team_member" "example" {
  team_id  = patterns_team.example.id
  username = "example_team_member"
}
