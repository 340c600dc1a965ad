resource "lab_cluster" "example" {
  name = "example_cluster"
}
