data "patterns_team" "example" {
  id = "example"
}
