data "names_repo_hook" "example" {
  repo_id = "example"
  id      = "example"
}
