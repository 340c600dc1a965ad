data "names_2fa_device" "example" {
  id = var.fa_device_id
}
