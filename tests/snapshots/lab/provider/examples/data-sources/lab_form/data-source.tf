data "lab_form" "example" {
  id = lab_form.example.id
}
