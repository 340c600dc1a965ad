resource "transport_blob" "example" {
  name = "example_blob"
}
