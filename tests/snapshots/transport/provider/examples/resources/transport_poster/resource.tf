resource "transport_poster" "example" {
  name = "example_poster"
}
