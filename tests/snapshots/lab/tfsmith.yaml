version: 1
name: lab
spec: openapi.yaml
out: provider
runtime: { path: ../../../../runtime }
workspace_member: true
hooks: [provider, gadget, ephemeral.lease, action.widget_reboot]
resources:
  cluster:
    lock: fleet
  monitor:
    lock: fleet
    key_follows: [name]
  merge:
    moved_from: [form]
