data "shapes_untyped" "example" {
  id = shapes_untyped.example.id
}
