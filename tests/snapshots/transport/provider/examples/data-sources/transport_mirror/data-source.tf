data "transport_mirror" "example" {
  id = "example"
}
