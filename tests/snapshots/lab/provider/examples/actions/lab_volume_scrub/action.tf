action "lab_volume_scrub" "example" {
  config {
    volume_id = lab_volume.example.id
  }
}
