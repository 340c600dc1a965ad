terraform {
  required_providers {
    kubernetes = { source = "terraform.local/local/kubernetes" }
  }
}

# Takes KUBERNETES_ENDPOINT, KUBERNETES_TOKEN and KUBERNETES_CA_CERTIFICATE from the environment.
provider "kubernetes" {}

resource "kubernetes_config_map" "site" {
  namespace = "default"
  metadata = {
    name   = "site"
    labels = { tier = "web" }
  }
  data = { greeting = "hello" }
}

resource "kubernetes_secret" "database" {
  namespace = kubernetes_config_map.site.namespace
  metadata = {
    name        = "database"
    annotations = { owner = "web" }
  }
  data = { password = base64encode("first") }
}

resource "kubernetes_resource_quota" "small" {
  namespace = kubernetes_config_map.site.namespace
  metadata  = { name = "small" }
  spec = {
    hard = {
      cpu    = "0.5"
      memory = "1024Mi"
      pods   = "10"
    }
  }
}
