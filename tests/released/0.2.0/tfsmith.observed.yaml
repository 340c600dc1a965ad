# What `tfsmith probe` saw on the live API. Commit this file; to overrule a fact, use tfsmith.yaml.
version: 1
resources:
  "GET /berths/{berth}":
    "key": { is: "slug", seen: "it reads the object that was made, and the guessed key does not" }
  "GET /boats/{id}":
    "attributes.hull.forces_replacement": { is: true, seen: "a create stores it, and an update does not change it" }
    "attributes.hull.in_update": { is: false, seen: "a create stores it, and an update does not change it" }
    "attributes.password.sensitive": { is: true, seen: "it reads back masked" }
    "attributes.port.server_default": { is: "home", seen: "two creates without it gave this" }
    "attributes.tags.unordered": { is: true, seen: "it reads back in another order" }
    "gone": { is: {"message":"no such boat"}, seen: "a deleted object reads so" }
