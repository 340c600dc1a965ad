openapi: 3.0.3
info: { title: Shop, version: "1" }
x-shared:
  - &text { type: string }
  - &id { type: string, readOnly: true }
  - &team
    type: object
    required: [name]
    properties:
      id: *id
      name: *text
      note: *text
      lead_project_id: *text
      gcp_project_id: *text
      tier: { type: string, enum: [gold, silver] }
      labels: { type: object, additionalProperties: *text }
  - &project
    type: object
    required: [name, team_id]
    properties:
      id: *id
      name: *text
      team_id: *text
      team_name: *text
      active: { type: boolean }
      retries: { type: integer, default: 3 }
      summary: *text
      blurb: { type: string, deprecated: true, description: Use summary. }
      password: { type: string, format: password }
      database: *text
      settings: { type: object }
      mirrors: { type: array, items: { type: object, properties: { host: *text, token: *text } } }
  - &quota { type: object, properties: { seats: { type: integer } } }
  - &bin { type: object, required: [name], properties: { id: *id, name: *text } }
  - &one_team { content: { application/json: { schema: *team } } }
  - &one_project { content: { application/json: { schema: *project } } }
  - &one_quota { content: { application/json: { schema: *quota } } }
  - &one_bin { content: { application/json: { schema: *bin } } }
  - &projects { content: { application/json: { schema: { type: array, items: *project } } } }
paths:
  /teams:
    get: { responses: { 200: { content: { application/json: { schema: { type: array, items: *team } } } } } }
    post: { requestBody: *one_team, responses: { 201: *one_team } }
  /teams/{id}:
    get: { responses: { 200: *one_team } }
    patch: { requestBody: *one_team, responses: { 200: *one_team } }
    delete: {}
  /teams/{team_id}/quota:
    get: { responses: { 200: *one_quota } }
    put: { requestBody: *one_quota, responses: { 200: *one_quota } }
  /teams/{team_id}/projects:
    get: { responses: { 200: *projects } }
  /teams/{team_id}/projects/{project_id}:
    parameters: [{ name: project_id, in: path, required: true, schema: *text }]
    put: { responses: { 204: {} } }
    delete: { responses: { 204: {} } }
  /projects:
    get: { responses: { 200: *projects } }
    post: { requestBody: *one_project, responses: { 201: *one_project } }
  /projects/{id}:
    get: { responses: { 200: *one_project } }
    patch: { requestBody: *one_project, responses: { 200: *one_project } }
    delete: {}
  /regions/{region}/bins:
    get: { responses: { 200: { content: { application/json: { schema: { type: array, items: *bin } } } } } }
    post: { requestBody: *one_bin, responses: { 201: *one_bin } }
  /regions/{region}/bins/{id}:
    get: { responses: { 200: *one_bin } }
    delete: {}
