# The ids and secrets that the examples need from you.

variable "coffee_id" {}

variable "password" {
  sensitive = true
}
