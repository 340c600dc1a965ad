data "transport_report" "example" {
  id = var.report_id
}
