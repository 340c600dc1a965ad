terraform {
  required_providers {
    hashicups = { source = "example.com/edu/hashicups" }
  }
}

# Unless they are set here, its settings come from the environment:
# HASHICUPS_HOST, HASHICUPS_USERNAME, HASHICUPS_PASSWORD
provider "hashicups" {}
