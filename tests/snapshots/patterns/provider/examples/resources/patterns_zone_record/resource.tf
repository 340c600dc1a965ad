resource "patterns_zone_record" "example" {
  project_id = var.project_id
  zone_name  = var.zone_name
  name       = "example_zone_record"
}
