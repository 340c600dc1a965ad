openapi: 3.0.3
info: { title: Legacy, version: 1 }
paths:
  /crates:
    post: { requestBody: &crate { content: { application/json: { schema: { $ref: "#/components/schemas/Crate" } } } }, responses: { 201: *crate } }
    get: { responses: { 200: { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Crate" } } } } } } }
  /crates/{crateId}: { get: { responses: { 200: *crate } }, delete: {} }
components:
  schemas:
    Settings: { properties: { region: { type: string } } }
    Crate:
      properties:
        id: { type: integer, readOnly: true }
        shelf-mark: { type: string }
        labels: { type: array, format: set, items: { type: string } }
        weight: { type: number, format: double }
        internal: { type: string }
