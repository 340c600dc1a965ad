data "hashicups_order" "example" {
  id = hashicups_order.example.id
}
