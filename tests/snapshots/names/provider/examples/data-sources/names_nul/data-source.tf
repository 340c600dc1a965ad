data "names_nul" "example" {
}
