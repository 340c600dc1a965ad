list "lab_merge" "example" {
  provider = lab
}
