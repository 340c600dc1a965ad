version: 1
name: lab
spec: openapi.yaml
out: provider
runtime: { path: ../../../../runtime }
workspace_member: true
hooks: [provider, gadget]
resources:
  merge:
    moved_from: [form]
