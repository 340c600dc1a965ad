data "transport_clip" "example" {
  id = transport_clip.example.id
}
