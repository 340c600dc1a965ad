terraform {
  required_providers {
    patterns = { source = "terraform.local/local/patterns" }
  }
}

# Settings that are not set here come from these environment variables:
# PATTERNS_ENDPOINT, PATTERNS_TOKEN
provider "patterns" {}
