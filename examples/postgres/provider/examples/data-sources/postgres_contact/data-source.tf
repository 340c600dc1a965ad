data "postgres_contact" "example" {
  name = "example_contact"
}
