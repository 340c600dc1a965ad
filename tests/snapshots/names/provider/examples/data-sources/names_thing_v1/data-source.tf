data "names_thing_v1" "example" {
  id = "example"
}
