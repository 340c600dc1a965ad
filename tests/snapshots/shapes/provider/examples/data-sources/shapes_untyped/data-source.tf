data "shapes_untyped" "example" {
  id = "example"
}
