resource "patterns_record" "example" {
  project_id = "example"
  zone_name  = "example_record"
  name       = "example_record"
}
