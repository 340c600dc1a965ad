data "postgres_contacts" "example" {
}
