data "lab_task" "example" {
  id = "example"
}
