data "transport_mirror" "example" {
  id = var.mirror_id
}
