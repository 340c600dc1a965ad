resource "patterns_zone_record" "example" {
  project_id = "example"
  zone_name  = "example_zone_record"
  name       = "example_zone_record"
}
