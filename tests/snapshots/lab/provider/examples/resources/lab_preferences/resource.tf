resource "lab_preferences" "example" {
  name = "example_preferences"
}
