data "swagger_queues" "example" {
}
