data "lab_merge" "example" {
  id = "example"
}
