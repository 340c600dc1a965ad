terraform {
  required_providers {
    depot  = { source = "example.com/tests/depot" }
    ledger = { source = "example.com/tests/ledger" }
  }
}

provider "depot" {
  site      = "north"
  signed_by = "the clerk"
  clerk     = "Clerk 1"
}

# The server respells the title, masks the combination, reverses the tags and adds a label.
resource "depot_bin" "made" {
  title       = "Spare parts"
  size        = 3
  note        = "fragile"
  bin_count   = 12
  tags        = ["a", "b", "c"]
  labels      = { team = "stores" }
  combination = "left-7-right-2"
  checked_at  = "2026-01-02T04:00:00+01:00"
  extra       = jsonencode({ shelf = [1, 2] })
  lid         = { colour = "Red" }
  slots       = [{ label = "x", depth = 1.5 }, { label = "y" }]
  contents    = { liquid = { litres = 2 } }
}

resource "depot_bin" "secured" {
  title    = "VALUABLES"
  note     = "locked"
  password = "never read back"
}

# It was imported.
resource "depot_rack" "found" {
  code   = "r1"
  height = 2
  width  = 5
  aisles = ["east", "west"]
}

resource "depot_van" "one" {
  plate  = "AB 123"
  driver = "Driver 1"
  rest   = "90m"
  fuel   = "Diesel 7"
  route  = "coast"
}

resource "depot_policy" "only" {
  audited   = true
  keep_days = 30
}

data "depot_bin" "made" {
  id = depot_bin.made.id
}

data "depot_bins" "all" {
  depends_on = [depot_bin.made, depot_bin.secured]
}

resource "ledger_entry" "first" {
  account = "cash"
  amount  = 12.5
  tags    = ["x"]
  line {
    text = "opening"
  }
}

data "ledger_total" "all" {
  amounts = [1, 2]
}

output "notes" {
  value = [data.depot_bin.made.id, data.depot_bins.all.items[*].note]
}

output "total" {
  value = [data.ledger_total.all.total, provider::ledger::join("-", "a", "b")]
}
