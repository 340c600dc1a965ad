terraform {
  required_providers {
    postgres = { source = "terraform.local/local/postgres" }
  }
}

# Settings that are not set here come from these environment variables:
# POSTGRES_ENDPOINT, POSTGRES_TOKEN
provider "postgres" {}
