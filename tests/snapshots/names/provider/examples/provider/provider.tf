terraform {
  required_providers {
    names = { source = "terraform.local/local/names" }
  }
}

# Settings that are not set here come from these environment variables:
# NAMES_ENDPOINT, NAMES_TOKEN
provider "names" {}
