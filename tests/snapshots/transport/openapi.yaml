# The API of the tests of how requests travel: servers, sign-in, media types and styles.
openapi: 3.1.0
info: { title: Transport, version: 1 }
servers: [{ url: "https://api.invalid/v1" }]
security: [{ login: [read, write] }]
x-bodies:
  - &small { content: { application/vnd.api+json: { schema: { $ref: "#/components/schemas/Small" } } } }
  - &create { requestBody: *small, responses: { 201: *small } }
  - &read { responses: { 200: *small } }
  - &upload
    requestBody:
      content:
        multipart/form-data:
          schema:
            required: [file]
            properties:
              name: { type: string }
              file: { type: string, format: binary }
              extras: { type: array, items: { type: string, format: binary } }
              tags: { type: array, items: { type: string } }
              sizes: { type: array, items: { type: integer } }
              options: { properties: { public: { type: boolean } } }
          encoding:
            file: { contentType: "image/png, image/jpeg" }
            sizes: { explode: false }
    responses: { 200: *small }
  - &poster { schema: { properties: { name: { type: string }, image: { type: string, format: binary } } } }
  - &either { requestBody: { content: { application/json: *poster, multipart/form-data: *poster } }, responses: { 200: *small } }
  - &list { type: array, items: { type: string } }
  - &map { type: object, additionalProperties: { type: string } }
paths:
  /uploads: { post: *upload }
  /uploads/{id}: { get: *read, patch: *upload, delete: {} }
  /posters: { post: *either }
  /posters/{id}: { get: *read, patch: *either, delete: {} }
  /clips: { servers: &media [{ url: "/media/{version}", variables: { version: { default: v2 } } }], post: *create }
  /clips/{id}:
    servers: *media
    get: *read
    put: { requestBody: *small, parameters: [{ name: If-Match, in: header, schema: { type: string } }] }
    delete: { servers: [{ url: "https://api.invalid/v1/trash" }] }
  /mirrors/{id}: { get: { <<: *read, servers: [{ url: "https://files.invalid/v3" }] } }
  /blobs: { post: *create }
  /blobs/{id}: { get: *read, delete: {} }
  /reports/{id}: { get: { <<: *read, security: [{ directory: [openid] }] } }
  /areas/{area}/searches:
    get:
      parameters:
        - { name: area, in: path, required: true, style: matrix, schema: { type: string } }
        - { name: ids, in: query, explode: false, schema: *list }
        - { name: kinds, in: query, style: pipeDelimited, schema: *list }
        - { name: facets, in: query, required: true, schema: *map }
        - { name: where, in: query, required: true, style: deepObject, schema: *map }
        - { name: filter, in: query, required: true, content: { application/json: { schema: *map } } }
        - { name: link, in: query, allowReserved: true, schema: { type: string } }
        - { name: X-Zones, in: header, required: true, schema: *list }
      responses:
        200: { content: { application/vnd.api+json: { schema: { type: array, items: { $ref: "#/components/schemas/Small" } } } } }
components:
  securitySchemes:
    login:
      type: oauth2
      flows:
        password:
          tokenUrl: https://api.invalid/oauth/token
          refreshUrl: https://api.invalid/v1/refresh
          scopes: { read: "", write: "", admin: "" }
    directory: { type: openIdConnect, openIdConnectUrl: "https://api.invalid/.well-known/openid-configuration" }
  schemas:
    Small:
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
