data "shapes_scalar" "example" {
  id = "example"
}
