data "shapes_channel" "example" {
  id = "example"
}
