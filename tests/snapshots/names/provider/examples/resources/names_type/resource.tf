resource "names_type" "example" {
}
