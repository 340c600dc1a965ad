terraform {
  required_providers {
    filebox = { source = "terraform.local/local/filebox" }
  }
}

# Takes the endpoint, the user, the password and the server's certificate from the environment.
provider "filebox" {}

resource "filebox_document" "rules" {
  title  = "House rules"
  labels = { room = "kitchen" }

  file = {
    filename = "rules.txt"
    content  = "Wash your cup.\n"
  }
}

resource "filebox_document" "pixel" {
  title = "One pixel"

  # For a file on disk, use filebase64("pixel.gif").
  file = {
    filename       = "pixel.gif"
    content_type   = "image/gif"
    content_base64 = "R0lGODlhAQABAIAAAP///wAAACwAAAAAAQABAAACAkQBADs="
  }
}
