# The ids and secrets that the examples need from you.

variable "org" {}

variable "payment_id" {}

variable "project_id" {}

variable "username" {}

variable "zone_name" {}
