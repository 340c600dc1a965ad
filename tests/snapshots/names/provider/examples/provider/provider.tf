terraform {
  required_providers {
    names = { source = "terraform.local/local/names" }
  }
}

# Unless they are set here, its settings come from the environment:
# NAMES_ENDPOINT, NAMES_TOKEN
provider "names" {}
