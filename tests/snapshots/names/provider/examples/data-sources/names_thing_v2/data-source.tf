data "names_thing_v2" "example" {
  id = var.thing_v2_id
}
