data "hashicups_order" "example" {
  id = 1
}
