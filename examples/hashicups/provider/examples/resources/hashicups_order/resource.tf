resource "hashicups_order" "example" {
  items = [
    {
      coffee = {
        id = var.coffee_id
      }
      quantity = 1
    },
  ]
}
