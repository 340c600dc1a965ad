resource "shapes_scalar" "example" {
  name = "example"
}
