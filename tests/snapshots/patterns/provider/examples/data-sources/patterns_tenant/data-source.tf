data "patterns_tenant" "example" {
  id = "example"
}
