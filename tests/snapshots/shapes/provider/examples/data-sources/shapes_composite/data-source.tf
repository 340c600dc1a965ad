data "shapes_composite" "example" {
  id = shapes_composite.example.id
}
