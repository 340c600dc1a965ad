resource "shapes_untyped" "example" {
}
