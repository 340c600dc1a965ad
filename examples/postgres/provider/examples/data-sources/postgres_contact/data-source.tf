data "postgres_contact" "example" {
  id = postgres_contact.example.id
}
