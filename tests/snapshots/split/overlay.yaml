overlay: 1.0.0
info: { title: Corrections, version: 1 }
actions:
  - target: $.servers[0].variables.region
    update: { default: us }
