list "postgres_contact" "example" {
  provider = postgres
}
