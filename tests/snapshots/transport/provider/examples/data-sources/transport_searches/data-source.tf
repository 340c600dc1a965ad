data "transport_searches" "example" {
  area = var.area
  facets = {
    key1 = "example"
  }
  where = {
    key1 = "example"
  }
  filter = {
    key1 = "example"
  }
  x_zones = ["example"]
}
