data "hashicups_coffee" "example" {
  id = 1
}
