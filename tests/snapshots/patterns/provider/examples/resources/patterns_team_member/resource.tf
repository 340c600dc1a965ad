resource "patterns_team_member" "example" {
  team_id  = patterns_team.example.id
  username = var.username
}
