# One resource for each way in which APIs lay out their operations.
openapi: 3.0.3
info: { title: Patterns, version: 1 }
x-bodies:
  - &input { content: { application/json: { schema: { required: [name], properties: { name: { type: string }, note: { type: string } } } } } }
  - &output { content: { application/json: { schema: { $ref: "#/components/schemas/Thing" } } } }
  - &outputs { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Thing" } } } } }
  - &create { requestBody: *input, responses: { 201: *output } }
  - &read { responses: { 200: *output } }
  - &update { requestBody: *input, responses: { 200: *output } }
paths:
  # The key is not `id`, and identity takes several parameters.
  /projects/{id}/zones/{zoneName}/records: { post: *create }
  /projects/{id}/zones/{zoneName}/records/{recordName}: { get: *read, patch: *update, delete: {} }
  # The create is away from the item's parent.
  /orgs/{org}/teams: { post: *create }
  /teams/{team_id}: { get: *read, put: *update, delete: {} }
  # Update by POST.
  /plans: { post: *create }
  /plans/{plan}: { get: *read, post: *update, delete: {} }
  # No item GET.
  /tokens: { post: *create, get: { responses: { 200: *outputs } } }
  /tokens/{id}: { delete: {} }
  # A link between two objects.
  /teams/{id}/members/{username}: { put: { responses: { 204: {} } }, get: { responses: { 204: {} } }, delete: {} }
  # Scope in the query.
  /disks: { parameters: &scope [{ name: project, in: query, required: true, schema: { type: string } }], post: *create }
  /disks/{disk}: { parameters: *scope, get: *read, delete: {} }
  # A singleton.
  /settings: { get: *read, put: *update }
  # Create by PUT.
  /buckets/{bucketName}: { put: { <<: *update, summary: Create or replace a bucket }, get: *read, delete: {} }
  # No delete, and an update on the collection.
  /tenants: { post: *create, put: *update }
  /tenants/{id}: { get: *read }
  # Envelopes in both directions, a nested key, and an id that reads back as an object.
  /servers:
    post:
      requestBody:
        content: { application/json: { schema: { properties: { server: { properties: { metadata: { $ref: "#/components/schemas/Meta" }, site_id: { type: integer } } } } } } }
  /servers/{name}:
    delete: {}
    get:
      responses:
        200:
          content:
            application/json:
              schema:
                properties:
                  data: { properties: { metadata: { $ref: "#/components/schemas/Meta" }, site: { $ref: "#/components/schemas/Thing" } } }
                  links: { type: object }
  # Left out, each with its reason.
  /payments: { post: *create }
  /payments/{id}: { get: *read }
  /uploads: { post: { requestBody: { content: { multipart/form-data: {} } } } }
  /uploads/{id}: { get: { responses: { 200: { content: { image/png: {} } } } }, delete: {} }
  /peers/{id}: { put: { <<: *update, summary: Update a peer }, delete: {} }
  /teams/{team_id}/archive: { post: {} }
components:
  schemas:
    Thing: { properties: { id: { type: integer }, name: { type: string }, note: { type: string } } }
    Meta: { properties: { name: { type: string }, uid: { type: string, readOnly: true } } }
