resource "patterns_team" "example" {
  org  = var.org
  name = "example_team"
}
