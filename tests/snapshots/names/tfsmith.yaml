version: 1
name: names
spec: openapi.yaml
out: provider
runtime: { path: ../../../../runtime }
workspace_member: true
hooks: [provider, type, data.nul, data.2fa_device]
