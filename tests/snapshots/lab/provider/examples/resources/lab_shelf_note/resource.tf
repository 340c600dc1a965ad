resource "lab_shelf_note" "example" {
  shelf  = "example"
  region = "example"
  tenant = "example"
  name   = "example_shelf_note"
}
