//! Swagger 2.0 in the shape of OpenAPI 3.0. Schemas stay where they are, so references still hold.

use serde_json::{Map, Value as Json, json};

use super::operation::METHODS;
use crate::load::follow;

const FORM: &str = "application/x-www-form-urlencoded";

pub fn upgrade(tree: &mut Json) {
    if tree.get("swagger").is_none() || tree.get("openapi").is_some() {
        return;
    }
    let mut paths = Map::new();
    for (path, item) in tree["paths"].as_object().into_iter().flatten() {
        let Some(item) = follow(tree, item) else {
            continue;
        };
        let operations = METHODS.iter().filter_map(|method| {
            Some((
                *method,
                operation(tree, item, follow(tree, item.get(method)?)?)?,
            ))
        });
        paths.insert(path.clone(), operations.collect());
    }
    let schemes: Json = tree["securityDefinitions"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, scheme)| (name, security_scheme(scheme)))
        .collect();
    let offered = tree["schemes"].as_array().filter(|all| !all.is_empty());
    let protocol = if offered.is_some_and(|all| !all.contains(&json!("https"))) {
        "http"
    } else {
        "https"
    };
    let host = tree["host"]
        .as_str()
        .map(|host| format!("{protocol}://{host}"))
        .unwrap_or_default();
    tree["servers"] =
        json!([{ "url": format!("{host}{}", tree["basePath"].as_str().unwrap_or_default()) }]);
    tree["components"] =
        json!({ "securitySchemes": schemes, "schemas": tree["components"]["schemas"] });
    tree["paths"] = paths.into();
}

fn operation(tree: &Json, item: &Json, old: &Json) -> Option<Json> {
    let mut new = Json::Object(old.as_object()?.clone());
    let media = |key: &str| {
        let declared = [old, tree]
            .into_iter()
            .find_map(|owner| owner[key].as_array().filter(|all| !all.is_empty()));
        declared.map_or(vec!["application/json"], |all| {
            all.iter().filter_map(Json::as_str).collect()
        })
    };
    let content = |media: &[&str], schema: &Json| {
        media
            .iter()
            .map(|media| (*media, json!({ "schema": schema })))
            .collect::<Json>()
    };
    let (mut parameters, mut form) = (
        Vec::new(),
        json!({ "type": "object", "properties": {}, "required": [] }),
    );
    let mut has_form = false;
    for written in [item, old]
        .into_iter()
        .filter_map(|owner| owner["parameters"].as_array())
        .flatten()
    {
        let parameter = follow(tree, written).unwrap_or(written);
        match (parameter["in"].as_str(), parameter["name"].as_str()) {
            (Some("body"), _) => {
                new["requestBody"] =
                    json!({ "content": content(&media("consumes"), &parameter["schema"]) })
            }
            (Some("formData"), Some(name)) => {
                has_form = true;
                form["properties"][name] = parameter.clone();
                form["required"]
                    .as_array_mut()?
                    .extend((parameter["required"] == true).then(|| json!(name)));
            }
            (Some(_), _) => parameters.push(plain_parameter(parameter)),
            (None, _) => parameters.push(parameter.clone()),
        }
    }
    if has_form {
        let consumes = media("consumes");
        let multipart = consumes.contains(&"multipart/form-data") && !consumes.contains(&FORM);
        new["requestBody"] = json!({ "content": content(&[if multipart { "multipart/form-data" } else { FORM }], &form) });
    }
    new["parameters"] = parameters.into();
    let responses = old["responses"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(status, written)| {
            let response = follow(tree, written).unwrap_or(written);
            let body = response
                .get("schema")
                .map(|schema| content(&media("produces"), schema));
            (
                status,
                json!({ "headers": response["headers"], "content": body }),
            )
        });
    new["responses"] = responses.collect();
    Some(new)
}

/// A 2.0 parameter is its own schema.
fn plain_parameter(old: &Json) -> Json {
    let (style, explode) = match old["collectionFormat"].as_str() {
        Some("multi") => ("form", true),
        Some("ssv") => ("spaceDelimited", false),
        Some("pipes") => ("pipeDelimited", false),
        _ => ("form", false),
    };
    let mut new = old.clone();
    new["schema"] = old.get("schema").unwrap_or(old).clone();
    (new["style"], new["explode"]) = (style.into(), explode.into());
    new
}

fn security_scheme(old: &Json) -> Json {
    match old["type"].as_str() {
        Some("basic") => json!({ "type": "http", "scheme": "basic" }),
        Some("oauth2") if old["flow"] == "application" => {
            json!({ "type": "oauth2", "flows": { "clientCredentials": { "tokenUrl": old["tokenUrl"] } } })
        }
        Some("oauth2") => json!({ "type": "oauth2", "flows": {} }),
        _ => old.clone(),
    }
}
