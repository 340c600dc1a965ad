# One resource for each group of schema shapes.
openapi: 3.1.0
info: { title: Shapes, version: 1 }
paths:
  /scalars: { post: { requestBody: &scalar { content: { application/json: { schema: { $ref: "#/components/schemas/Scalar" } } } }, responses: { 201: *scalar } } }
  /scalars/{id}: { get: { responses: { 200: *scalar } }, put: { requestBody: *scalar }, delete: {} }
  /composites: { post: { requestBody: &composite { content: { application/json: { schema: { $ref: "#/components/schemas/Composite" } } } }, responses: { 201: *composite } } }
  /composites/{id}: { get: { responses: { 200: *composite } }, put: { requestBody: *composite }, delete: {} }
  /untypeds: { post: { requestBody: &untyped { content: { application/json: { schema: { $ref: "#/components/schemas/Untyped" } } } }, responses: { 201: *untyped } } }
  /untypeds/{id}: { get: { responses: { 200: *untyped } }, put: { requestBody: *untyped }, delete: {} }
  /channels: { post: { requestBody: &channel { content: { application/json: { schema: { $ref: "#/components/schemas/Channel" } } } }, responses: { 201: *channel } } }
  /channels/{id}: { get: { responses: { 200: *channel } }, put: { requestBody: *channel }, delete: {} }
components:
  schemas:
    Identified:
      properties:
        id: { type: string, readOnly: true }
        createdAt: { type: string, format: date-time, readOnly: true }
    Scalar:
      allOf:
        - $ref: "#/components/schemas/Identified"
        - required: [name, owner]
          properties:
            name: { type: string, minLength: 1, pattern: "^[a-z]+$" }
            owner: { type: [string, "null"] }
            nullableByFlag: { type: integer, nullable: true }
            nullableByUnion: { anyOf: [{ type: number, format: float }, { type: "null" }] }
            kind: { const: scalar }
            size: { enum: [1, 2, 4], default: 2 }
            share: { type: number, exclusiveMinimum: 0, maximum: 1.0 }
            serial: { type: integer, maximum: 18446744073709551616 }
            pin: { type: string, writeOnly: true }
            level: { oneOf: [{ const: low }, { const: high }] }
            legacy: { type: boolean, deprecated: true }
    Composite:
      allOf: [{ $ref: "#/components/schemas/Identified" }]
      properties:
        tags: { type: array, maxItems: 5, items: { type: string, maxLength: 8 } }
        limits: { additionalProperties: { type: integer } }
        home: { $ref: "#/components/schemas/Address", description: A reference's sibling wins. }
        offices: { type: array, items: { $ref: "#/components/schemas/Address" } }
        declared:
          oneOf: [{ $ref: "#/components/schemas/Card" }, { $ref: "#/components/schemas/Transfer" }]
          discriminator: { propertyName: method, mapping: { card: "#/components/schemas/Card", wire: Transfer } }
        evident:
          oneOf:
            - properties: { type: { const: daily }, hour: { type: integer } }
            - properties: { type: { const: never } }
        undiscriminated:
          anyOf: [{ $ref: "#/components/schemas/Card" }, { $ref: "#/components/schemas/Address" }]
    Untyped:
      allOf: [{ $ref: "#/components/schemas/Identified" }]
      properties:
        anything: {}
        freeForm: { type: object }
        mixed: { oneOf: [{ type: string }, { type: integer }] }
        tuple: { type: array, prefixItems: [{ type: string }, { type: integer }] }
        dangling: { $ref: "#/components/schemas/Missing" }
        misspelt: { type: strnig }
        badBound: { type: string, maxLength: many, pattern: "(?i)\\Aabc" }
        tree: { $ref: "#/components/schemas/Node" }
    Channel:
      oneOf:
        - allOf: [{ $ref: "#/components/schemas/Identified" }]
          required: [address]
          properties: { type: { const: email }, address: { type: string } }
        - allOf: [{ $ref: "#/components/schemas/Identified" }]
          required: [url]
          properties: { type: { const: webhook }, url: { type: string }, secret: { type: string } }
    Address:
      properties: { street: { type: string }, city: { type: string }, zip: { type: string }, country: { type: string } }
    Card: { required: [number], properties: { method: { type: string }, number: { type: string } } }
    Transfer: { properties: { method: { type: string }, iban: { type: string } } }
    Node:
      properties:
        label: { type: string }
        children: { type: array, items: { $ref: "#/components/schemas/Node" } }
