terraform {
  required_providers {
    filebox = { source = "terraform.local/local/filebox" }
  }
}

# Settings that are not set here come from these environment variables:
# FILEBOX_ENDPOINT, FILEBOX_TOKEN, FILEBOX_USERNAME, FILEBOX_PASSWORD
provider "filebox" {}
