data "lab_monitor" "example" {
  id = lab_monitor.example.id
}
