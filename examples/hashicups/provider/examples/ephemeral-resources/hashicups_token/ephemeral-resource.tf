ephemeral "hashicups_token" "example" {
  username = "example_token"
  password = "Change-me-1"
}
