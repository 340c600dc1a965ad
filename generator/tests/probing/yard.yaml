# It misstates the API in `yard.rs`.
openapi: 3.0.3
info: { title: Depot, version: "1" }
paths:
  /cranes:
    get:
      responses:
        "200": { content: { application/json: { schema: { properties: { items: { type: array, items: { $ref: "#/components/schemas/Crane" } } } } } } }
    post: &crane
      requestBody: &a_crane { content: { application/json: { schema: { $ref: "#/components/schemas/Crane" } } } }
      responses: { "200": *a_crane }
  /cranes/{id}:
    get: { responses: { "200": *a_crane } }
    patch: *crane
    delete: {}
  /trucks:
    post:
      requestBody: &a_truck { content: { application/json: { schema: { $ref: "#/components/schemas/Truck" } } } }
      responses: { "200": *a_truck }
  /trucks/{id}:
    get: { responses: { "200": *a_truck } }
    delete: {}
  /docks:
    post: { requestBody: *a_truck, responses: { "200": *a_truck } }
  /docks/{id}:
    get: { responses: { "200": *a_truck } }
    delete: {}
  /bays:
    post:
      requestBody: &a_bay { content: { application/json: { schema: { required: [number], properties: { number: { type: integer }, width: { type: integer } } } } } }
      responses: { "200": *a_bay }
  /bays/{number}:
    get: { responses: { "200": *a_bay } }
    delete: {}
  /gates:
    post:
      requestBody: &a_gate { content: { application/json: { schema: { $ref: "#/components/schemas/Gate" } } } }
      responses: { "200": *a_gate }
  /gates/{id}:
    get: { responses: { "200": *a_gate } }
    patch: { requestBody: *a_gate }
    delete: {}
  /tasks/{id}:
    get:
      responses:
        "200": { content: { application/json: { schema: { properties: { id: { type: integer }, status: { type: string, enum: [running, completed, failed] } } } } } }
components:
  schemas:
    Crane:
      required: [name]
      properties:
        id: { type: integer, readOnly: true }
        status: { type: string, readOnly: true }
        name: { type: string }
        model: { type: string }
        maker: { type: string }
        slogan: { type: string }
        has_light: { type: boolean }
        light_tone: { type: string }
        allowed_cidrs: { type: array, items: { type: string } }
    Gate:
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
        code: { type: string }
        badge: { type: string }
    Truck:
      required: [name, motto]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
        motto: { type: string }
