data "lab_by_cursor" "example" {
}
