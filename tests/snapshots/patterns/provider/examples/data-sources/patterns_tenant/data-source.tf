data "patterns_tenant" "example" {
  id = patterns_tenant.example.id
}
