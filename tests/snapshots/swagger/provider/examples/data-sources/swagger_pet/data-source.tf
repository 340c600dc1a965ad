data "swagger_pet" "example" {
  id = swagger_pet.example.id
}
