terraform {
  required_providers {
    shapes = { source = "terraform.local/local/shapes" }
  }
}

# Settings that are not set here come from these environment variables:
# SHAPES_ENDPOINT, SHAPES_TOKEN
provider "shapes" {}
