data "shapes_scalar" "example" {
  id = shapes_scalar.example.id
}
