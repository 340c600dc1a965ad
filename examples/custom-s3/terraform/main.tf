terraform {
  required_providers {
    s3 = { source = "terraform.local/local/s3" }
  }
}

# Takes S3_ENDPOINT, S3_ACCESS_KEY and S3_SECRET_KEY from the environment.
provider "s3" {}

resource "s3_bucket" "assets" {
  name          = "assets"
  tags          = { team = "web" }
  force_destroy = false
}
