data "patterns_plan" "example" {
  id = patterns_plan.example.id
}
