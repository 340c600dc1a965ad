data "swagger_queue" "example" {
  sid = swagger_queue.example.sid
}
