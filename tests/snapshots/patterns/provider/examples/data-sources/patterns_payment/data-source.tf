data "patterns_payment" "example" {
  id = "example"
}
