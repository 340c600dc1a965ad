data "transport_report" "example" {
  id = "example"
}
