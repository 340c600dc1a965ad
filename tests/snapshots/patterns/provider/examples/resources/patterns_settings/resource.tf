resource "patterns_settings" "example" {
  name = "example_settings"
}
