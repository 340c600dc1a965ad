terraform {
  required_providers {
    hashicups = { source = "example.com/edu/hashicups" }
  }
}

# Settings that are not set here come from these environment variables:
# HASHICUPS_HOST, HASHICUPS_USERNAME, HASHICUPS_PASSWORD
provider "hashicups" {}
