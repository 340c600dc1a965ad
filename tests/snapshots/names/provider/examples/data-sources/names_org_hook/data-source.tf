data "names_org_hook" "example" {
  org_id = var.org_id
  id     = var.org_hook_id
}
