data "transport_blob" "example" {
  id = transport_blob.example.id
}
