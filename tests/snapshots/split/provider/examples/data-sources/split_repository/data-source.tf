data "split_repository" "example" {
  name = "example_repository"
}
