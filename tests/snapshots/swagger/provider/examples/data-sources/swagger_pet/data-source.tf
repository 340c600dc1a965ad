data "swagger_pet" "example" {
  id = "example"
}
