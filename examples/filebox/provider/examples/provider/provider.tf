terraform {
  required_providers {
    filebox = { source = "terraform.local/local/filebox" }
  }
}

# Unless they are set here, its settings come from the environment:
# FILEBOX_ENDPOINT, FILEBOX_TOKEN, FILEBOX_USERNAME, FILEBOX_PASSWORD
provider "filebox" {}
