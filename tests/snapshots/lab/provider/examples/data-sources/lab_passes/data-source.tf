data "lab_passes" "example" {
}
