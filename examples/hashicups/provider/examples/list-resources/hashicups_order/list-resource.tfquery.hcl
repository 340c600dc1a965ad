list "hashicups_order" "example" {
  provider = hashicups
}
