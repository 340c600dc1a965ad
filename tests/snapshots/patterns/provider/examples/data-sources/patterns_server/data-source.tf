data "patterns_server" "example" {
  name = patterns_server.example.metadata.name
}
