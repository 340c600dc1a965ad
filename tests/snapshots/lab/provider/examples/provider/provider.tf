terraform {
  required_providers {
    lab = { source = "terraform.local/local/lab" }
  }
}

# Settings that are not set here come from these environment variables:
# LAB_ENDPOINT, LAB_USERNAME, LAB_PASSWORD, LAB_TOKEN, LAB_API_KEY
provider "lab" {}
