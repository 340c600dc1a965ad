# The ids and secrets that the examples need from you.

variable "fa_device_id" {}

variable "grossen_id" {}

variable "org_hook_id" {}

variable "org_id" {}

variable "repo_hook_id" {}

variable "repo_id" {}

variable "thing_v1_id" {}

variable "thing_v2_id" {}
