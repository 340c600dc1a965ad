resource "patterns_team" "example" {
  org  = "example"
  name = "example_team"
}
