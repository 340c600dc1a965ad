terraform {
  required_providers {
    swagger = { source = "terraform.local/local/swagger" }
  }
}

# Settings that are not set here come from these environment variables:
# SWAGGER_ENDPOINT, SWAGGER_API_KEY, SWAGGER_USERNAME, SWAGGER_PASSWORD, SWAGGER_TOKEN
provider "swagger" {}
