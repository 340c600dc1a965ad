terraform {
  required_providers {
    hashicups = { source = "example.com/edu/hashicups" }
  }
}

# Takes HASHICUPS_HOST, HASHICUPS_USERNAME and HASHICUPS_PASSWORD from the environment.
provider "hashicups" {}

variable "lattes" {
  type    = number
  default = 2
}

data "hashicups_coffees" "menu" {}

data "hashicups_coffee" "latte" {
  id = one([for coffee in data.hashicups_coffees.menu.coffees : coffee.id if endswith(coffee.name, " Latte")])
}

resource "hashicups_order" "team" {
  items = [
    { coffee = { id = data.hashicups_coffee.latte.id }, quantity = var.lattes },
    { coffee = { id = 1 }, quantity = 1 },
  ]
}

output "price_of_one_latte" {
  value = data.hashicups_coffee.latte.price
}

output "with_tax" {
  value = provider::hashicups::compute_tax(data.hashicups_coffee.latte.price / 100, 0.085)
}

output "total" {
  value = sum([for item in hashicups_order.team.items : item.coffee.price * item.quantity])
}
