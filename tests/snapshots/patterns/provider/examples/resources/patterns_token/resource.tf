resource "patterns_token" "example" {
  name = "example_token"
}
