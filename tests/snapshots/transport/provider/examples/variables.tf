# The ids and secrets that the examples need from you.

variable "area" {}

variable "mirror_id" {}

variable "report_id" {}
