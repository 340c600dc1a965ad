data "lab_open" "example" {
}
