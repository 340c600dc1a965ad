data "shapes_channel" "example" {
  id = shapes_channel.example.id
}
