terraform {
  required_providers {
    split = { source = "terraform.local/local/split" }
  }
}

# Unless they are set here, its settings come from the environment:
# SPLIT_ENDPOINT, SPLIT_API_KEY
provider "split" {}
