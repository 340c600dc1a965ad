terraform {
  required_providers {
    postgres = { source = "terraform.local/local/postgres" }
  }
}

# Takes POSTGRES_ENDPOINT from the environment.
provider "postgres" {}

resource "postgres_contact" "desk" {
  name    = "The \"front\" desk's phone"
  email   = "Desk@Example.com"
  note    = "'); DROP TABLE contacts; --"
  balance = 12345678901234567.89
  tags    = ["it's", "a,b", "{c}"]
}

resource "postgres_contact" "branch" {
  for_each = toset(["north", "south"])
  name     = "The ${each.key} branch"
  email    = "${each.key}@example.com"
}
