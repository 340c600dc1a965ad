data "lab_by_page" "example" {
}
