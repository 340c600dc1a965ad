data "lab_task" "example" {
  id = var.task_id
}
