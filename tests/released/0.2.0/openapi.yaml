openapi: 3.0.3
info: { title: Harbour, version: "1" }
servers: [{ url: "http://127.0.0.1:1" }]
x-bodies:
  - &boat { content: { application/json: { schema: { $ref: "#/components/schemas/Boat" } } } }
  - &berth { content: { application/json: { schema: { $ref: "#/components/schemas/Berth" } } } }
  - &flag { content: { application/json: { schema: { $ref: "#/components/schemas/Flag" } } } }
  - &buoy { content: { application/json: { schema: { $ref: "#/components/schemas/Buoy" } } } }
paths:
  /boats:
    post: { requestBody: *boat, responses: { "201": *boat } }
    get:
      responses:
        "200": { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Boat" } } } } }
  /boats/{id}:
    get: { responses: { "200": *boat } }
    patch: { requestBody: *boat, responses: { "200": *boat } }
    delete: {}
  /boats/{id}/sailors:
    get:
      responses:
        "200": { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Sailor" } } } } }
  /boats/{id}/sailors/{username}:
    parameters: [{ name: username, in: path, required: true, schema: { type: string } }]
    put: { summary: Add a sailor to a boat, responses: { "204": { description: Added } } }
    delete: { summary: Remove a sailor from a boat, responses: { "204": { description: Removed } } }
  /berths:
    post: { requestBody: *berth, responses: { "201": *berth } }
  /berths/{berth}:
    get: { responses: { "200": *berth } }
    put: { requestBody: *berth, responses: { "200": *berth } }
    delete: {}
  /flags:
    post: { requestBody: *flag, responses: { "201": *flag } }
    get:
      responses:
        "200": { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Flag" } } } } }
  /flags/{id}:
    delete: {}
  /buoys:
    post:
      parameters: [{ name: kind, in: query, required: true, schema: { type: string } }]
      requestBody: *buoy
      responses: { "201": *buoy }
  /buoys/{id}:
    get: { responses: { "200": *buoy } }
    delete: {}
components:
  schemas:
    Boat:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        hull: { type: string }
        note: { type: string }
        port: { type: string }
        tags: { type: array, items: { type: string } }
        password: { type: string }
        rigging: {}
        engines:
          type: array
          items: { required: [label], properties: { label: { type: string }, power: { type: integer } } }
    Sailor:
      properties:
        username: { type: string }
    Berth:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        slug: { type: string, readOnly: true }
        name: { type: string }
        depth: { type: integer }
        gate_pw: { type: string }
    Flag:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        colour: { type: string }
    Buoy:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        kind: { type: string }
