data "patterns_disk" "example" {
  id      = patterns_disk.example.name
  project = "example"
}
