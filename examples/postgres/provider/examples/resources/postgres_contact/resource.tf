resource "postgres_contact" "example" {
  name  = "Front desk"
  email = "example@example.com"
}
