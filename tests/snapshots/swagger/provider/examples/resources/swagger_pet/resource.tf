resource "swagger_pet" "example" {
  name    = "example_pet"
  species = "Cat"
}
