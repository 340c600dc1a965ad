data "patterns_plan" "example" {
  id = "example"
}
