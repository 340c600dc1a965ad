terraform {
  required_providers {
    postgres = { source = "terraform.local/local/postgres" }
  }
}

# Unless they are set here, its settings come from the environment:
# POSTGRES_ENDPOINT, POSTGRES_TOKEN
provider "postgres" {}
