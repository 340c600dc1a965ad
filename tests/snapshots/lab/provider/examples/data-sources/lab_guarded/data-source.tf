data "lab_guarded" "example" {
}
