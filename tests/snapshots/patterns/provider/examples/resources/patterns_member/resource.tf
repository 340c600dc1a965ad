resource "patterns_member" "example" {
  team_id  = "example"
  username = "example_member"
}
