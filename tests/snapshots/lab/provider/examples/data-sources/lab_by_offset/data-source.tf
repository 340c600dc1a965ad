data "lab_by_offset" "example" {
}
