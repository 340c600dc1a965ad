data "patterns_bucket" "example" {
  name = patterns_bucket.example.name
}
