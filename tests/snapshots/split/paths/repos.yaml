body: { content: { application/json: { schema: { $ref: ../models/repo.json } } } }
names: { content: { application/json: { schema: { properties: { names: { type: array, items: { type: string } } } } } } }
collection:
  post: { requestBody: { $ref: "#/body" }, responses: { 201: { $ref: "#/body" } } }
item:
  get: { responses: { 200: { $ref: "#/body" } } }
  patch: { requestBody: { $ref: "#/body" } }
  delete: {}
topics:
  get: { responses: { 200: { $ref: "#/names" } } }
  put: { requestBody: { $ref: "#/names" } }
