data "lab_note" "example" {
  shelf    = lab_note.example.shelf
  region   = "example"
  x_tenant = "example"
  name     = lab_note.example.name
}
