version: 1
name: split
spec: openapi.yaml
out: provider
runtime: { path: ../../../../runtime }
workspace_member: true
overlays: [overlay.yaml]
exclude: { tags: [internal], names: [repo_topics] }
provider:
  defaults: [owner]
  security:
    own: { header: X-Key, prefix: "key " }
resources:
  repository:
    read: GET /owners/{owner}/repos/{name}
    version: 2
    query: { api-version: 7 }
    update_style: changed
    update_mask: fields
    extra_calls:
      - { write: "PUT /owners/{owner}/repos/{name}/topics", read: "GET /owners/{owner}/repos/{name}/topics", attribute: topics }
    gone: { statuses: [403], fields: { state: deleted } }
    wait: { at: state, done: [ready], failed: [broken] }
    wait_until_gone: true
    lock: repos
    rules: { exactly_one_of: [[url, path]] }
    attributes:
      name: { name: slug, forces_replacement: true }
      kind: { constant: Repository }
      size: { equivalence: quantity }
      admin: { response_name: permissions.admin }
      debug: { ignore: true }
      url: { name: remote, sensitive: true }
      rules: { keyed_by: [port] }
      state: { type: string, mode: computed }
