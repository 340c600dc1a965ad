resource "lab_shelf_note" "example" {
  shelf  = var.shelf
  region = "example"
  tenant = "example"
  name   = "example_shelf_note"
}
