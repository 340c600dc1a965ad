resource "lab_form" "example" {
  name = "example_form"
}
