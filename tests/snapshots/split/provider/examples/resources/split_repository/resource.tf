resource "split_repository" "example" {
  slug   = "example_repository"
  remote = var.remote
}
