data "names_type" "example" {
  id = "example"
}
