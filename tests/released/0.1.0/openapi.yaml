openapi: 3.0.3
info: { title: Depot, version: "1" }
servers: [{ url: "http://127.0.0.1:1" }]
security: [{ key: [] }]
x-bodies:
  - &bin { content: { application/json: { schema: { $ref: "#/components/schemas/Bin" } } } }
  - &shelf { content: { application/json: { schema: { $ref: "#/components/schemas/Shelf" } } } }
  - &van { content: { application/json: { schema: { properties: { van: { $ref: "#/components/schemas/Van" } } } } } }
  - &route { content: { application/json: { schema: { properties: { route: { type: string } } } } } }
  - &job { content: { application/json: { schema: { properties: { ticket: { type: string }, phase: { type: string } } } } } }
  - &policy { content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } } }
paths:
  /bins:
    post: { tags: [stock], requestBody: *bin, responses: { "201": *bin } }
    get:
      tags: [stock]
      parameters: [{ name: page, in: query, schema: { type: integer } }]
      responses:
        "200": { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Bin" } } } } }
  /bins/{id}:
    get: { tags: [stock], responses: { "200": *bin } }
    patch: { tags: [stock], requestBody: *bin, responses: { "200": *bin } }
    delete: { tags: [stock] }
  /bins/{id}/sweep:
    post: { tags: [stock], responses: { "202": *job } }
  /sites/{site}/shelves/{code}:
    put: { requestBody: *shelf, responses: { "200": *shelf } }
    get: { responses: { "200": *shelf } }
    delete: {}
  /vans:
    post: { requestBody: *van, responses: { "201": *van } }
  /vans/{id}:
    get: { responses: { "200": *van } }
    put: { requestBody: *van, responses: { "200": *van } }
    delete: {}
  /vans/{id}/route:
    put: { requestBody: *route }
    get: { responses: { "200": *route } }
  /policy:
    get: { responses: { "200": *policy } }
    put: { requestBody: *policy, responses: { "200": *policy } }
  /jobs/{ticket}:
    get: { responses: { "200": *job } }
  /passes:
    post:
      requestBody: { content: { application/json: { schema: { properties: { holder: { type: string } } } } } }
      responses:
        "201": { content: { application/json: { schema: { properties: { pass: { type: string }, seconds: { type: integer } } } } } }
  /passes/extend: { post: {} }
  /passes/return: { post: {} }
  /internal/health:
    get: { tags: [internal], responses: { "200": *job } }
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Key }
  schemas:
    Bin:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, maxLength: 40 }
        size: { type: integer }
        note: { type: string }
        count: { type: integer }
        grade: { type: string, enum: [dry, cold, frozen], default: dry }
        tags: { type: array, items: { type: string } }
        labels: { type: object, additionalProperties: { type: string } }
        combination: { type: string }
        password: { type: string, writeOnly: true }
        checkedAt: { type: string, format: date-time }
        extra: {}
        lid: { properties: { colour: { type: string }, locked: { type: boolean } } }
        slots:
          type: array
          items: { required: [label], properties: { label: { type: string }, depth: { type: number } } }
        contents:
          oneOf: [{ $ref: "#/components/schemas/Liquid" }, { $ref: "#/components/schemas/Solid" }]
          discriminator: { propertyName: kind }
    Liquid: { required: [kind], properties: { kind: { type: string, enum: [liquid] }, litres: { type: number } } }
    Solid: { required: [kind], properties: { kind: { type: string, enum: [solid] }, kilos: { type: number } } }
    Shelf:
      properties:
        code: { type: string, readOnly: true }
        height: { type: integer }
        width: { type: integer }
        aisles: { type: array, items: { type: string } }
    Van:
      required: [plate]
      properties:
        id: { type: string, readOnly: true }
        plate: { type: string }
        status: { type: string, readOnly: true }
        driver: { type: string }
        rest: { type: string }
        fuel: { type: string, pattern: "^[a-z]+$" }
        fleet: { type: string }
        trace: { type: string }
    Policy:
      properties:
        audited: { type: boolean }
