resource "transport_clip" "example" {
  name = "example_clip"
}
