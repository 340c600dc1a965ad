resource "filebox_document" "example" {
  title = "Example document"
  file = {
    content      = "Hello"
    filename     = "hello.txt"
    content_type = "text/plain"
  }
}
