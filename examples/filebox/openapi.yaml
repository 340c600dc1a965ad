openapi: 3.1.0
info: { title: Filebox, version: 1.0.0 }
servers: [{ url: /api }]
security: [{ login: [documents] }]
paths:
  /documents:
    post:
      summary: Upload a document
      requestBody: { $ref: "#/components/requestBodies/Upload" }
      responses:
        201: { $ref: "#/components/responses/Document" }
  /documents/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    get:
      summary: Describe a document
      responses:
        200: { $ref: "#/components/responses/Document" }
    put:
      summary: Replace a document
      requestBody: { $ref: "#/components/requestBodies/Upload" }
      responses:
        200: { $ref: "#/components/responses/Document" }
    delete:
      summary: Delete a document
      responses:
        204: { description: It is gone. }
components:
  securitySchemes:
    login:
      type: oauth2
      flows:
        password:
          tokenUrl: /oauth/token
          scopes: { documents: Read and change documents. }
  requestBodies:
    Upload:
      required: true
      content:
        multipart/form-data:
          schema:
            type: object
            required: [title, file]
            properties:
              title: { type: string }
              labels: { type: object, additionalProperties: { type: string } }
              file: { contentMediaType: application/octet-stream, description: The document itself. }
  responses:
    Document:
      description: What is known of a document.
      content:
        application/json:
          schema:
            type: object
            description: A file with a title.
            properties:
              id: { type: integer }
              title: { type: string }
              labels: { type: object, additionalProperties: { type: string } }
              filename: { type: string }
              size: { type: integer, description: In bytes. }
              sha256: { type: string, description: The file's digest. }
