openapi: 3.0.3
info: { title: Styles, version: "2024-01-01" }
paths:
  # AIPs, with a parameter for each segment.
  /v1/shelves/{shelf}/books:
    get:
      responses:
        "200": { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Book" } } } } }
    post:
      parameters: [{ name: bookId, in: query, schema: { type: string } }]
      requestBody: &book { content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } } }
      responses: &one_book { "200": *book }
  /v1/shelves/{shelf}/books/{book}:
    get: { responses: *one_book }
    patch:
      parameters: [{ name: updateMask, in: query, schema: { type: string } }]
      requestBody: *book
      responses: *one_book
    delete: { responses: &nothing { "204": { description: Done } } }

  # AIPs, as a gRPC gateway describes them.
  /v2/{parent}/maps:
    post:
      parameters:
        - { name: parent, in: path, schema: { type: string, pattern: "rooms/[^/]+", example: rooms/a } }
        - { name: mapId, in: query, schema: { type: string } }
      requestBody: &map { content: { application/json: { schema: { $ref: "#/components/schemas/Map" } } } }
      responses: &operation
        "200": { content: { application/json: { schema: { $ref: "#/components/schemas/Operation" } } } }
  /v2/{name}:
    parameters: [{ name: name, in: path, schema: { type: string, pattern: "rooms/[^/]+/maps/[^/]+" } }]
    get: { responses: { "200": *map } }
    delete: { responses: *operation }
  /v2/{map.name=rooms/*/maps/*}:
    patch:
      requestBody:
        content:
          application/json:
            schema:
              properties: { map: { $ref: "#/components/schemas/Map" }, updateMask: { type: string } }
      responses: *operation
  /v2/{name_1}:
    parameters: [{ name: name_1, in: path, schema: { type: string, pattern: "operations/[^/]+" } }]
    get: { responses: *operation }

  # Azure.
  /{scope}/providers/Example.Locks/locks/{lockName}:
    parameters:
      - { name: scope, in: path, x-ms-skip-url-encoding: true, example: groups/a, schema: { type: string } }
      - { name: api-version, in: query, required: true, schema: { type: string } }
    put:
      summary: Create or update a lock
      requestBody: &lock { content: { application/json: { schema: { $ref: "#/components/schemas/Lock" } } } }
      responses: { "200": *lock }
    get: { responses: { "200": *lock } }
    delete: { responses: *nothing }

  # OData.
  /Products:
    post:
      requestBody: &note { content: { application/json: { schema: { $ref: "#/components/schemas/Note" } } } }
      responses: { "201": *note }
  /Products('{id}'):
    get: { responses: &one_note { "200": *note } }
    patch: { requestBody: *note, responses: *nothing }
    delete: { responses: *nothing }

  # RPC.
  /CreateKey:
    post: { requestBody: *note, responses: *one_note }
  /GetKeyInfo:
    get: { parameters: [{ name: id, in: query, schema: { type: string } }], responses: *one_note }
  /UpdateKey:
    post:
      parameters: &id [{ name: id, in: query, required: true, schema: { type: string } }]
      requestBody: *note
      responses: *one_note
  /DeleteKey:
    post: { parameters: *id, responses: *nothing }

  # A list by POST, and an item with two keys.
  /memos:
    post: { requestBody: *note, responses: { "201": *note } }
  /memos/search:
    post:
      requestBody:
        content:
          application/json:
            schema:
              properties:
                where: { properties: { text: { type: string }, author: { type: string } } }
                page: { properties: { cursor: { type: string }, limit: { type: integer } } }
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Note" } }
                  next_cursor: { type: string }
  /memos/{id}:
    patch: { requestBody: *note, responses: *one_note }
    delete: { responses: *nothing }
  /records:
    post:
      requestBody: &record { content: { application/json: { schema: { $ref: "#/components/schemas/Record" } } } }
      responses: { "201": *record }
  /records/{rr_name}/{rr_type}:
    get: { responses: { "200": *record } }
    delete: { responses: *nothing }

components:
  schemas:
    Book:
      properties:
        name: { type: string, description: "Identifier. Format: shelves/{shelf}/books/{book}" }
        title: { type: string }
    Map:
      properties: { name: { type: string, readOnly: true }, title: { type: string } }
    Operation:
      properties:
        name: { type: string }
        done: { type: boolean }
        error: { properties: { message: { type: string } } }
        response: { type: object }
    Lock:
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, x-ms-mutability: [read] }
        text: { type: string }
    Note:
      properties: { id: { type: string, readOnly: true }, text: { type: string } }
    Record:
      required: [name, type]
      properties: { name: { type: string }, type: { type: string } }
