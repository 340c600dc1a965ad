data "names_thing_v2" "example" {
  id = "example"
}
