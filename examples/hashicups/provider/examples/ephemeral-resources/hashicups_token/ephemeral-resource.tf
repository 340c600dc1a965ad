ephemeral "hashicups_token" "example" {
  username = "example_token"
  password = var.password
}
