ephemeral "lab_lease" "example" {
}
