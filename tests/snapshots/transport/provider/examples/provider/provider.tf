terraform {
  required_providers {
    transport = { source = "terraform.local/local/transport" }
  }
}

# Settings that are not set here come from these environment variables:
# TRANSPORT_ENDPOINT, TRANSPORT_TOKEN, TRANSPORT_USERNAME, TRANSPORT_PASSWORD
provider "transport" {}
