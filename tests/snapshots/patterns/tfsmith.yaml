version: 1
name: patterns
spec: openapi.yaml
out: provider
runtime: { path: ../../../../runtime }
workspace_member: true
