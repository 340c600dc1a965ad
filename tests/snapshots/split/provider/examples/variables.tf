# The ids and secrets that the examples need from you.

variable "remote" {
  sensitive = true
}
