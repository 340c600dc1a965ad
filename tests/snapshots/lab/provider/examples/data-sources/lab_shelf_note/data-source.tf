data "lab_shelf_note" "example" {
  shelf    = lab_shelf_note.example.shelf
  region   = "example"
  x_tenant = "example"
  name     = lab_shelf_note.example.name
}
