swagger: 2.0
info: { title: Swagger, version: 1.0 }
host: api.example.com
basePath: /v1
schemes: [http, https]
securityDefinitions:
  key: { type: apiKey, in: header, name: Authorization, description: 'Write "Token" before it.' }
  login: { type: basic }
  machine: { type: oauth2, flow: application, tokenUrl: "https://api.example.com/token" }
parameters:
  Sid: { name: Sid, in: path, required: true, type: string }
paths:
  /Queues.json:
    get:
      parameters:
        - { name: Labels, in: query, type: array, items: { type: string }, collectionFormat: pipes }
        - { name: Page, in: query, type: integer }
      responses:
        200: { schema: { properties: { queues: { type: array, items: { $ref: "#/definitions/Queue" } }, page: { type: integer } } } }
    post:
      consumes: [application/x-www-form-urlencoded]
      parameters:
        - { name: FriendlyName, in: formData, type: string, required: true }
        - { name: MaxSize, in: formData, type: integer, minimum: 0, exclusiveMinimum: true }
      responses: { 201: { $ref: "#/responses/Queue" } }
  /Queues/{Sid}.json:
    parameters: [{ $ref: "#/parameters/Sid" }]
    get: { responses: { 200: { $ref: "#/responses/Queue" } } }
    post:
      consumes: [application/x-www-form-urlencoded]
      parameters: [{ name: MaxSize, in: formData, type: integer }]
    delete: {}
  /pets:
    post:
      parameters: [{ name: body, in: body, schema: { $ref: "#/definitions/Pet" } }]
  /pets/{petId}:
    get: { responses: { 200: { schema: { $ref: "#/definitions/Pet" } } } }
    delete: {}
responses:
  Queue: { schema: { $ref: "#/definitions/Queue" } }
definitions:
  Queue:
    properties: { sid: { type: string }, friendly_name: { type: string }, max_size: { type: integer, x-nullable: true } }
  Pet:
    discriminator: species
    required: [id, name, species]
    properties: { id: { type: integer }, name: { type: string }, species: { type: string } }
  Cat: { allOf: [{ $ref: "#/definitions/Pet" }, { properties: { lives: { type: integer } } }] }
  Dog: { allOf: [{ $ref: "#/definitions/Pet" }, { properties: { breed: { type: string } } }] }
