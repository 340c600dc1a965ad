resource "lab_pass" "example" {
  name = "example_pass"
}
