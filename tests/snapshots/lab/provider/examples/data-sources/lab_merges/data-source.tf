data "lab_merges" "example" {
}
