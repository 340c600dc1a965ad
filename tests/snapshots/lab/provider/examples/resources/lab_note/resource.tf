resource "lab_note" "example" {
  shelf  = "example"
  region = "example"
  tenant = "example"
  name   = "example_note"
}
