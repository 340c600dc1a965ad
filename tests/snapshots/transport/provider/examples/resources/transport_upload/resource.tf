resource "transport_upload" "example" {
  name = "example_upload"
  file = {
    content      = "Hello"
    filename     = "hello.txt"
    content_type = "text/plain"
  }
}
