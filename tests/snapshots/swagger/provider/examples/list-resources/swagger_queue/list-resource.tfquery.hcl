list "swagger_queue" "example" {
  provider = swagger
}
