resource "swagger_queue" "example" {
  friendly_name = "example_queue"
}
