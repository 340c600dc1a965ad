# It misstates the API in `server.rs`, in the ways that the comments there name.
openapi: 3.0.3
info: { title: Depot, version: "1" }
paths:
  /boxes:
    get:
      responses: { "200": { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Box" } } } } } }
    post: &box
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Box" } } } }
      responses: &shown { "200": { content: { application/json: { schema: { $ref: "#/components/schemas/Box" } } } } }
  /boxes/{id}:
    get: { responses: *shown }
    patch: *box
    delete: {}
  /boxes/{box_id}/labels:
    post: &label
      requestBody: { content: { application/json: { schema: { required: [title], properties: { title: { type: string }, note: { type: string } } } } } }
  /boxes/{box_id}/labels/{id}:
    get: { responses: { "200": {} } }
    patch: *label
    delete: {}
  /crates:
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Crate" } } } }
      responses: &crate { "200": { content: { application/json: { schema: { $ref: "#/components/schemas/Crate" } } } } }
  /crates/{crate}:
    get: { responses: *crate }
    delete: {}
  /routes:
    post:
      requestBody: { content: { application/json: { schema: { required: [carrier_id], properties: { carrier_id: { type: integer } } } } } }
  /routes/{id}:
    get: { responses: { "200": {} } }
    delete: {}
  /settings:
    get:
      responses: { "200": &settings { content: { application/json: { schema: { properties: { motto: { type: string } } } } } } }
    put: { requestBody: *settings }
components:
  schemas:
    Box:
      required: [name]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
        password: { type: string }
        size: { type: integer }
        ttl: { type: string, format: duration }
        stickers: { type: array, items: { type: string } }
        wood: { type: string, enum: [oak, pine, ash] }
    Crate:
      required: [name]
      properties:
        id: { type: integer, readOnly: true }
        number: { type: integer, readOnly: true }
        name: { type: string }
