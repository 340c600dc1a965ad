resource "shapes_composite" "example" {
}
