data "hashicups_coffee" "example" {
  name = "example_coffee"
}
