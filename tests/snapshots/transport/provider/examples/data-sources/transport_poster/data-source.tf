data "transport_poster" "example" {
  id = transport_poster.example.id
}
