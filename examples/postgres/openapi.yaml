openapi: 3.1.0
info: { title: Postgres, version: "1", description: The rows of one table. }
paths:
  /contacts:
    get:
      summary: All contacts.
      responses:
        "200":
          description: The contacts, oldest first.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Contact" } }
    post:
      requestBody: { $ref: "#/components/requestBodies/Contact" }
      responses: { "200": { $ref: "#/components/responses/Contact" } }
  /contacts/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get:
      summary: One contact.
      responses: { "200": { $ref: "#/components/responses/Contact" } }
    put:
      requestBody: { $ref: "#/components/requestBodies/Contact" }
      responses: { "200": { $ref: "#/components/responses/Contact" } }
    delete:
      responses: { "200": { $ref: "#/components/responses/Contact" } }
components:
  requestBodies:
    Contact: { content: { application/json: { schema: { $ref: "#/components/schemas/Contact" } } } }
  responses:
    Contact:
      description: The contact.
      content: { application/json: { schema: { $ref: "#/components/schemas/Contact" } } }
  schemas:
    Contact:
      description: A row of the table `contacts`.
      required: [name, email]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string, examples: [Front desk] }
        email: { type: string, format: email }
        note: { type: [string, "null"] }
        balance: { type: number, default: 0 }
        birthday: { type: [string, "null"], format: date }
        tags: { type: array, items: { type: string } }
        created_at: { type: string, format: date-time, readOnly: true }
