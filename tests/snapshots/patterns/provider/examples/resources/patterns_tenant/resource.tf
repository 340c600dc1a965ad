resource "patterns_tenant" "example" {
  name = "example_tenant"
}
