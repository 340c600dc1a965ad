terraform {
  required_providers {
    lab = { source = "terraform.local/local/lab" }
  }
}

# Unless they are set here, its settings come from the environment:
# LAB_ENDPOINT, LAB_USERNAME, LAB_PASSWORD, LAB_TOKEN, LAB_API_KEY
provider "lab" {}
