data "names_grossen" "example" {
  id = var.grossen_id
}
