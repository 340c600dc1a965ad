data "lab_widget" "example" {
  id = lab_widget.example.id
}
