terraform {
  required_providers {
    transport = { source = "terraform.local/local/transport" }
  }
}

# Unless they are set here, its settings come from the environment:
# TRANSPORT_ENDPOINT, TRANSPORT_TOKEN, TRANSPORT_USERNAME, TRANSPORT_PASSWORD
provider "transport" {}
