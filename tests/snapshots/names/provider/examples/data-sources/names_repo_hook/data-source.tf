data "names_repo_hook" "example" {
  repo_id = var.repo_id
  id      = var.repo_hook_id
}
