action "lab_widget_reboot" "example" {
  config {
    widget_id = "example"
  }
}
