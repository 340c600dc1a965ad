data "names_grossen" "example" {
  id = "example"
}
