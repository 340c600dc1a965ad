data "lab_merge" "example" {
  name = "example_merge"
}
