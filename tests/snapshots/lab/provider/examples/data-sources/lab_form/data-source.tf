data "lab_form" "example" {
  id = "example"
}
