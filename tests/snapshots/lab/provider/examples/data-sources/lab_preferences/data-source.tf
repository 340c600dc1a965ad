data "lab_preferences" "example" {
}
