resource "patterns_server" "example" {
  metadata = {
    name = "example_server"
  }
}
