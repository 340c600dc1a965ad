resource "patterns_disk" "example" {
  project = "example"
  name    = "example_disk"
}
