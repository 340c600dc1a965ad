list "patterns_token" "example" {
  provider = patterns
}
