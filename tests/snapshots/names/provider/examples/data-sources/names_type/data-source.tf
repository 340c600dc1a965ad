data "names_type" "example" {
  id = names_type.example.id
}
