data "filebox_document" "example" {
  id = filebox_document.example.id
}
