# What `tfsmith probe` saw on the live API. Commit this file; to overrule a fact, use tfsmith.yaml.
version: 2
resources:
  "GET /api/v1/namespaces/{namespace}/secrets/{name}":
    "attributes.type.forces_replacement": { is: true, seen: "a create stored the value, and an update that changed other values did not" }
    "attributes.type.in_update": { is: false, seen: "a create stored the value, and an update that changed other values did not" }
