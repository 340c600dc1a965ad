version: 1
name: shapes
spec: openapi.yaml
out: provider
runtime: { path: ../../../../runtime }
workspace_member: true
