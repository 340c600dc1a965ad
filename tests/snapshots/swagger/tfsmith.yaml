version: 1
name: swagger
spec: openapi.yaml
out: provider
runtime: { path: ../../../../runtime }
workspace_member: true
