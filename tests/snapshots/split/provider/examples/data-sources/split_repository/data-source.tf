data "split_repository" "example" {
  slug = split_repository.example.slug
}
