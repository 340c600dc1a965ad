openapi: 3.0.3
info: { title: Split, version: 1 }
servers: [{ url: "https://{region}.example.com", variables: { region: { default: eu } } }]
paths:
  /owners/{owner}/repos: { $ref: "paths/repos.yaml#/collection" }
  /owners/{owner}/repos/{name}: { $ref: "paths/repos.yaml#/item" }
  /owners/{owner}/repos/{name}/topics: { $ref: "paths/repos.yaml#/topics" }
  /internal/stats: { get: { tags: [internal], responses: { 200: { $ref: "paths/repos.yaml#/body" } } } }
