action "lab_widget_reboot" "example" {
  config {
    widget_id = lab_widget.example.id
  }
}
