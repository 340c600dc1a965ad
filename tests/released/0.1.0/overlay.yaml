overlay: 1.0.0
info: { title: Corrections, version: "1" }
actions:
  - target: $.components.schemas.Policy.properties
    update: { keepDays: { type: integer } }
