resource "patterns_member" "example" {
  team_id  = patterns_team.example.id
  username = "example_member"
}
