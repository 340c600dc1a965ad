data "patterns_server" "example" {
  name = "example_server"
}
