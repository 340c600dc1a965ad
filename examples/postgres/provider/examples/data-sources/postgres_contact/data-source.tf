data "postgres_contact" "example" {
  id = 1
}
