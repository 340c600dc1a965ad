# yaml-language-server: $schema=../../docs/schemas/tfsmith.schema.json
version: 1
name: hashicups
spec: openapi.json
out: provider
address: example.com/edu/hashicups
runtime: { path: ../../../runtime }
workflows: { skip: [test, release, update] }

include:
  names: [order, coffee, coffees, token]

# Signing in, a function, and a rule about an order's items.
hooks: [provider, order]

provider:
  settings:
    endpoint: { name: host }
    # The sign-in hook gets the token from these two.
    username:
    password:
    api_key: { ignore: true }

resources:
  order:
    # A deleted order reads as `200 {}`.
    gone: { empty: true }
    attributes:
      items.coffee.ingredients: { ignore: true }

data_sources:
  coffees:
    attributes:
      items: { name: coffees }
      items.ingredients.ingredient_id: { name: id }
  coffee:
    attributes:
      ingredients.ingredient_id: { name: id }
