data "lab_gadget" "example" {
  id = "example"
}
