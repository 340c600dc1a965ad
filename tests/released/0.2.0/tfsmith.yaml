version: 1
name: harbour
spec: openapi.yaml
out: provider
address: example.com/tests/harbour
runtime: { path: ../../../../runtime }
workflows: { skip: [test, release, update] }
samples:
  GET /boats/{id}:
    - { hull: steel, tags: [a, b, c] }
    - { hull: wood }
resources:
  berth:
    attributes:
      name: { name: title } # since schema version 1
