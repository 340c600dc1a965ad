data "hashicups_coffees" "example" {
}
