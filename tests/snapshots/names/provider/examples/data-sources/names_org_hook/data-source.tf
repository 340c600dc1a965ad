data "names_org_hook" "example" {
  org_id = "example"
  id     = "example"
}
