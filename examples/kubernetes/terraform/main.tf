terraform {
  required_providers {
    kubernetes = { source = "terraform.local/local/kubernetes" }
  }
}

# Takes its endpoint, token, CA certificate and namespace from KUBERNETES_ variables.
provider "kubernetes" {}

resource "kubernetes_config_map" "site" {
  metadata = {
    name   = "site"
    labels = { tier = "web" }
  }
  data = { greeting = "hello" }
}

resource "kubernetes_secret" "database" {
  metadata = {
    name        = "database"
    annotations = { owner = "web" }
  }
  data = { password = base64encode("first") }
}

resource "kubernetes_resource_quota" "small" {
  metadata = { name = "small" }
  spec = {
    hard = {
      cpu    = "0.5"
      memory = "1024Mi"
      pods   = "10"
    }
  }
}
