terraform {
  required_providers {
    shapes = { source = "terraform.local/local/shapes" }
  }
}

# Unless they are set here, its settings come from the environment:
# SHAPES_ENDPOINT, SHAPES_TOKEN
provider "shapes" {}
