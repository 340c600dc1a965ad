terraform {
  required_providers {
    split = { source = "terraform.local/local/split" }
  }
}

# Settings that are not set here come from these environment variables:
# SPLIT_ENDPOINT, SPLIT_API_KEY
provider "split" {}
