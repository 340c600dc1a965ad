data "names_2fa_device" "example" {
  id = "example"
}
