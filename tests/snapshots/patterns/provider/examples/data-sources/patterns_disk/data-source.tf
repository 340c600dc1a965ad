data "patterns_disk" "example" {
  id      = "example"
  project = "example"
}
