data "patterns_record" "example" {
  project_id = patterns_record.example.project_id
  zone_name  = patterns_record.example.zone_name
  name       = patterns_record.example.name
}
