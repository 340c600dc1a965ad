# What `tfsmith probe` saw on the live API. Commit this file; to overrule a fact, use tfsmith.yaml.
version: 1
resources:
  "GET /api/v1/namespaces/{namespace}/configmaps/{name}":
    "attributes.apiVersion.server_default": { is: "v1", seen: "two creates without it gave this" }
    "attributes.kind.server_default": { is: "ConfigMap", seen: "two creates without it gave this" }
  "GET /api/v1/namespaces/{namespace}/resourcequotas/{name}":
    "attributes.apiVersion.server_default": { is: "v1", seen: "two creates without it gave this" }
    "attributes.kind.server_default": { is: "ResourceQuota", seen: "two creates without it gave this" }
  "GET /api/v1/namespaces/{namespace}/secrets/{name}":
    "attributes.apiVersion.server_default": { is: "v1", seen: "two creates without it gave this" }
    "attributes.kind.server_default": { is: "Secret", seen: "two creates without it gave this" }
    "attributes.type.forces_replacement": { is: true, seen: "a create stores it, and an update does not change it" }
    "attributes.type.in_update": { is: false, seen: "a create stores it, and an update does not change it" }
    "attributes.type.server_default": { is: "Opaque", seen: "two creates without it gave this" }
