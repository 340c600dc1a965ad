# Names and text that must survive, and must not become code or a path.
openapi: 3.2.0
info: { title: "Names \"); panic!(\" */ {{ 7 * 7 }}", version: "1" }
paths:
  /types: { post: { requestBody: &type { content: { application/json: { schema: { $ref: "#/components/schemas/Type" } } } } } }
  /types/{id}: { get: { responses: { 200: *type } }, put: { requestBody: *type }, delete: {}, query: {} }
  /2fa-devices/{id}: { get: &small { responses: { 200: { content: { application/json: { schema: { properties: { id: { type: string } } } } } } } } }
  /../../nul: { get: *small }
  /größen/{id}: { get: *small }
  /orgs/{id}/hooks/{hook}: { get: *small }
  /repos/{id}/hooks/{hook}: { get: *small }
  /v1/things/{id}: { get: *small }
  /v2/things/{id}: { get: *small }
components:
  schemas:
    Type:
      description: "Ends \" a string, \\ a ${template} and */ a comment.\u202E\n\nA second paragraph."
      properties:
        id: { type: string, readOnly: true }
        self: { type: string }
        count: { type: integer }
        type_count: { type: integer }
        timeouts: { type: string }
        HTTPServerURL: { type: string }
        externalIPs: { type: array, items: { type: string } }
        2fa: { type: boolean }
        "+1": { type: integer }
        "-1": { type: integer }
        名前: { type: string, enum: ["a\"b", "c\\d"] }
        userName: { type: string }
        user_name: { type: string }
        "$": { type: string }
        fields: { properties: { count: { type: integer } } }
