data "patterns_bucket" "example" {
  name = "example_bucket"
}
