//! The documents of the APIs that the benchmark serves.

use serde_json::{Value as Json, json};

/// The resources `kind1`, `kind2` and so on, with five fields each, and `firewall` with a list.
pub fn document(resources: usize) -> String {
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let id = json!({ "type": "string", "readOnly": true });
    let plain = json!({ "id": id, "name": text, "note": text, "size": number, "enabled": { "type": "boolean" }, "owner": text });
    let listed = json!({ "id": id, "rules": { "type": "array", "items": { "properties": { "port": number, "note": text } } } });
    let (mut paths, mut schemas) = (json!({}), json!({}));
    for (name, properties) in (1..resources)
        .map(|index| (format!("kind{index}"), &plain))
        .chain([("firewall".into(), &listed)])
    {
        let body = json!({ "content": { "application/json": { "schema": { "$ref": format!("#/components/schemas/{name}") } } } });
        paths[format!("/{name}s")] =
            json!({ "post": { "requestBody": body, "responses": { "201": body } } });
        paths[format!("/{name}s/{{id}}")] = json!({ "get": { "responses": { "200": body } }, "put": { "requestBody": body }, "delete": {} });
        schemas[name] = json!({ "properties": properties });
    }
    json!({ "openapi": "3.0.3", "info": { "title": "Bench" }, "paths": paths, "components": { "schemas": schemas } }).to_string()
}

/// As [`document`], where `kind1` has this many fields more.
pub fn wide_document(fields: usize) -> String {
    let mut document: Json = document(2).parse().unwrap_or_default();
    let properties = &mut document["components"]["schemas"]["kind1"]["properties"];
    for index in 0..fields {
        let of = ["string", "integer", "boolean"][index % 3];
        properties[format!("field{index}")] = json!({ "type": of, "description": "A field." });
    }
    document.to_string()
}

/// An API with paged lists. A `team` or `project` is read by its id, a `note` can only be found in
/// its list, and a `team_member` is an attachment.
pub fn listed_document() -> Json {
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let id = json!({ "type": "integer", "readOnly": true });
    let plain = json!({ "id": id, "name": text, "note": text });
    let project =
        json!({ "id": id, "name": text, "note": text, "team_id": number, "parent_id": number });
    let body = |schema: Json| json!({ "content": { "application/json": { "schema": schema } } });
    let object = |properties: &Json| json!({ "type": "object", "properties": properties });
    let list = |properties: &Json| {
        let page = json!({ "name": "page", "in": "query", "schema": number });
        let items = body(json!({ "type": "array", "items": object(properties) }));
        json!({ "parameters": [page], "responses": { "200": items } })
    };
    let mut paths = json!({});
    for (kind, properties) in [("teams", &plain), ("projects", &project), ("notes", &plain)] {
        let one = body(object(properties));
        paths[format!("/{kind}")] = json!({
            "get": list(properties),
            "post": { "requestBody": one, "responses": { "201": one } },
        });
        let mut item = json!({ "put": { "requestBody": one }, "delete": {} });
        if kind != "notes" {
            item["get"] = json!({ "responses": { "200": one } });
        }
        paths[format!("/{kind}/{{id}}")] = item;
    }
    paths["/teams/{team_id}/members"] = json!({ "get": list(&json!({ "id": id })) });
    paths["/teams/{team_id}/members/{user_id}"] = json!({ "put": {}, "delete": {} });
    json!({ "openapi": "3.0.3", "info": { "title": "Bench" }, "paths": paths })
}
