resource "lab_volume" "example" {
  name = "example_volume"
}
