# The ids and secrets that the examples need from you.

variable "shelf" {}

variable "task_id" {}
