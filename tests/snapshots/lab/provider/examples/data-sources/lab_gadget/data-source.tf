data "lab_gadget" "example" {
  id = lab_gadget.example.id
}
