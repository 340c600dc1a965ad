data "swagger_queue" "example" {
  sid = "example"
}
