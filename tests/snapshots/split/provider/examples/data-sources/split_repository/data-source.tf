data "split_repository" "example" {
  name = split_repository.example.slug
}
