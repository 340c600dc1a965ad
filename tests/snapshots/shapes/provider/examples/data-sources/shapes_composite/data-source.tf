data "shapes_composite" "example" {
  id = "example"
}
