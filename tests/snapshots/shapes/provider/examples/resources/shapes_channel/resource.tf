resource "shapes_channel" "example" {
  email = {
    address = "example"
  }
}
