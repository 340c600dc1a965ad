resource "lab_gadget" "example" {
  name = "example_gadget"
}
