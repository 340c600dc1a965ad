terraform {
  required_providers {
    patterns = { source = "terraform.local/local/patterns" }
  }
}

# Unless they are set here, its settings come from the environment:
# PATTERNS_ENDPOINT, PATTERNS_TOKEN
provider "patterns" {}
