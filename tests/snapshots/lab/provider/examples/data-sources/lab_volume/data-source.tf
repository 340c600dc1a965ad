data "lab_volume" "example" {
  id = lab_volume.example.id
}
