resource "patterns_plan" "example" {
  name = "example_plan"
}
