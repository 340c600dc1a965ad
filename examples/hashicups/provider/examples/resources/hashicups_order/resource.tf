resource "hashicups_order" "example" {
  items = [
    {
      coffee = {
        id = 1
      }
      quantity = 1
    },
  ]
}
