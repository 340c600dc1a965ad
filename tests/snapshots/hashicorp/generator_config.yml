provider:
  name: legacy
  schema_ref: "#/components/schemas/Settings"
resources:
  box:
    create: { path: /crates, method: POST }
    read: { path: "/crates/{crateId}", method: GET }
    schema:
      ignores: [internal]
      attributes:
        aliases: { crateId: id }
        overrides:
          shelf-mark: { description: Where it stands. }
data_sources:
  boxes:
    read: { path: /crates, method: GET }
