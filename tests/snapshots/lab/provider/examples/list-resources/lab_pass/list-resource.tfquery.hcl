list "lab_pass" "example" {
  provider = lab
}
