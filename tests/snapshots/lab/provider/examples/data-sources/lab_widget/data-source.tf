data "lab_widget" "example" {
  id = "example"
}
