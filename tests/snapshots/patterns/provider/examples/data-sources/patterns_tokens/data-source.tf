data "patterns_tokens" "example" {
}
