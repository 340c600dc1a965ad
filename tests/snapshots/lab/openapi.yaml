# The API of the tests that drive a real CLI against a scripted server.
openapi: 3.0.3
info: { title: Lab, version: 1 }
security: [{ bearer: [] }, { machine: [] }]
x-bodies:
  - &widget { content: { application/json: { schema: { $ref: "#/components/schemas/Widget" } } } }
  - &small { content: { application/json: { schema: { $ref: "#/components/schemas/Small" } } } }
  - &smalls { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Small" } } } } }
  - &form { content: { application/x-www-form-urlencoded: { schema: { $ref: "#/components/schemas/Small" } } } }
  - &cluster { content: { application/json: { schema: { $ref: "#/components/schemas/Cluster" } } } }
  - &task { properties: { id: { type: string }, status: { type: string, enum: [running, completed, errored] } } }
  - &create { requestBody: *small, responses: { 201: *small } }
  - &read { responses: { 200: *small } }
  - &item { get: *read, put: { requestBody: *small }, delete: {} }
paths:
  /widgets: { post: { requestBody: *widget, responses: { 201: *widget } } }
  /widgets/{id}: { get: { responses: { 200: *widget } }, put: { requestBody: *widget }, delete: {} }
  /widgets/{id}/reboot: { post: { requestBody: { content: { application/json: { schema: { properties: { hard: { type: boolean } } } } } } } }
  /leases:
    post:
      responses:
        201: { content: { application/json: { schema: { properties: { id: { type: string }, token: { type: string }, ttl: { type: integer } } } } } }
  /leases/{id}: { delete: {} }
  /leases/{id}/renew: { post: {} }
  /gadgets: { post: *create }
  /gadgets/{id}: *item
  /forms: { post: { requestBody: *form, responses: { 201: *small } } }
  /forms/{id}: { get: *read, post: { requestBody: *form }, delete: {} }
  /merges: { post: *create, get: { parameters: [{ name: page, in: query, schema: { type: integer } }], responses: { 200: *smalls } } }
  /merges/{id}:
    get: *read
    patch: { requestBody: { content: { application/merge-patch+json: { schema: { type: object } } } } }
    delete: {}
  /shelves/{shelf}/notes/{name}:
    <<: *item
    parameters:
      - { name: region, in: query, required: true, schema: { type: string } }
      - { name: X-Tenant, in: header, required: true, schema: { type: string } }
  /passes: { post: *create, get: { responses: { 200: *smalls } } }
  /passes/{id}: { delete: {} }
  /preferences: { get: *read, put: { requestBody: *small } }
  /by-page: { get: { parameters: [{ name: page, in: query, schema: { type: integer } }], responses: { 200: *smalls } } }
  /by-offset: { get: { parameters: [{ name: offset, in: query, schema: { type: integer } }], responses: { 200: *smalls } } }
  /by-cursor:
    get:
      parameters: [{ name: cursor, in: query, schema: { type: string } }, { name: colour, in: query, schema: { type: string } }]
      responses:
        200:
          content:
            application/json:
              schema:
                properties:
                  data: { type: array, items: { $ref: "#/components/schemas/Small" } }
                  meta: { properties: { nextCursor: { type: string } } }
  /clusters:
    post: { requestBody: *cluster, responses: { 201: *cluster } }
    get:
      parameters: [{ name: name, in: query, schema: { type: string } }]
      responses: { 200: { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Cluster" } } } } } }
  /clusters/{id}: { get: { responses: { 200: *cluster } }, put: { requestBody: *cluster }, delete: {} }
  /monitors: { post: *create }
  /monitors/{id}: *item
  /volumes:
    post:
      requestBody: *small
      responses:
        201: { content: { application/json: { schema: { properties: { id: { type: string }, password: { type: string }, task: *task } } } } }
  /volumes/{id}:
    get: *read
    delete: { responses: { 200: { content: { application/json: { schema: { properties: { task: *task } } } } } } }
  /volumes/{id}/scrub:
    post: { responses: { 200: { content: { application/json: { schema: { properties: { task: *task, pin: { type: string, format: password } } } } } } } }
  /tasks/{id}: { get: { responses: { 200: { content: { application/json: { schema: *task } } } } } }
  /open: { get: { <<: *read, security: [] } }
  /guarded: { get: { <<: *read, security: [{ header: [], query: [], cookie: [], basic: [] }] } }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    basic: { type: http, scheme: basic }
    header: { type: apiKey, in: header, name: X-Key }
    query: { type: apiKey, in: query, name: key }
    cookie: { type: apiKey, in: cookie, name: session }
    machine: { type: oauth2, flows: { clientCredentials: { tokenUrl: /token } } }
  schemas:
    Small:
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        note: { type: string }
        labels: { additionalProperties: { type: string } }
    Cluster:
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, description: Unique among clusters. }
        note: { type: string }
        status: { type: string, readOnly: true, enum: [provisioning, active, failed, deleting] }
        deleted_at: { type: string, format: date-time, readOnly: true }
    Widget:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, pattern: "^[a-z]+$", maxLength: 10 }
        size: { type: integer, minimum: 1 }
        ratio: { type: number }
        colour: { type: string, enum: [red, green] }
        password: { type: string }
        users: { type: array, items: { required: [name, token], properties: { name: { type: string }, token: { type: string } } } }
        extra: { type: object }
        source:
          oneOf:
            - properties: { kind: { const: git }, branch: { type: string } }
            - properties: { kind: { const: image }, tag: { type: string } }
