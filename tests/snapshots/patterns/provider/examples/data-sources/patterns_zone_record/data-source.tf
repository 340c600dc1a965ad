data "patterns_zone_record" "example" {
  project_id = patterns_zone_record.example.project_id
  zone_name  = patterns_zone_record.example.zone_name
  name       = patterns_zone_record.example.name
}
