data "patterns_payment" "example" {
  id = var.payment_id
}
