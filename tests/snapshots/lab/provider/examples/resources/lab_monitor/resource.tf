resource "lab_monitor" "example" {
  name = "example_monitor"
}
