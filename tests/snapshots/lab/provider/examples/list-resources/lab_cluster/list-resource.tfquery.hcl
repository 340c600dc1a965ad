list "lab_cluster" "example" {
  provider = lab
}
