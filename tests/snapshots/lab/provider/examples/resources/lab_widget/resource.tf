resource "lab_widget" "example" {
  name = "example"
}
