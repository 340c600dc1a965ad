data "transport_upload" "example" {
  id = transport_upload.example.id
}
