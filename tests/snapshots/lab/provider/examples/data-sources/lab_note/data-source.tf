data "lab_note" "example" {
  shelf    = "example"
  region   = "example"
  x_tenant = "example"
  name     = "example_note"
}
