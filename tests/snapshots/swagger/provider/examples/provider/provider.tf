terraform {
  required_providers {
    swagger = { source = "terraform.local/local/swagger" }
  }
}

# Unless they are set here, its settings come from the environment:
# SWAGGER_ENDPOINT, SWAGGER_API_KEY, SWAGGER_USERNAME, SWAGGER_PASSWORD, SWAGGER_TOKEN
provider "swagger" {}
