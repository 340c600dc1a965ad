data "names_thing_v1" "example" {
  id = var.thing_v1_id
}
