data "patterns_settings" "example" {
}
