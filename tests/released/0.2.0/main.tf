terraform {
  required_providers {
    harbour = { source = "example.com/tests/harbour" }
  }
}

# The server respells the note, masks the password, reverses the tags and gives an engine its power.
resource "harbour_boat" "made" {
  name     = "Tern"
  hull     = "steel"
  note     = " for hire "
  tags     = ["a", "b", "c"]
  password = "left-7-right-2"
  rigging  = jsonencode({ masts = [1, 2] })
  engines  = [{ label = "port", power = 90 }, { label = "starboard" }]
}

resource "harbour_boat" "secured" {
  name                = "Petrel"
  password_wo         = "never stored"
  password_wo_version = 2
}

# It was imported.
resource "harbour_boat" "found" {
  name = "Skua"
  hull = "wood"
}

# An attachment.
resource "harbour_boat_sailor" "first" {
  boat_id         = harbour_boat.made.id
  sailor_username = "sailor1"
}

# The probe found that its key is the slug. This release did not take `gate_pw` for a secret.
resource "harbour_berth" "north" {
  title   = "North"
  depth   = 4
  gate_pw = "open sesame"
}

# It is read by searching a list.
resource "harbour_flag" "pilot" {
  name   = "pilot"
  colour = "red"
}

# One argument fills a query parameter and a property of the body.
resource "harbour_buoy" "outer" {
  name = "outer"
  kind = "cardinal"
}

data "harbour_boat" "by_name" {
  name = harbour_boat.made.name
}

data "harbour_flags" "all" {
  depends_on = [harbour_flag.pilot]
}

output "found" {
  value = [data.harbour_boat.by_name.id, data.harbour_flags.all.items[*].name]
}
