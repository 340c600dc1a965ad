data "lab_clusters" "example" {
}
