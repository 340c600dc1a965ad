//! Swagger 2.0 in the shape of OpenAPI 3.0. Schemas stay where they are, so references still hold.

use serde_json::{Map, Value as Json, json};

use super::loose::is_set;
use super::operation::METHODS;
use crate::openapi::load::{ORIGIN, escape_step, follow};

const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

pub fn upgrade(tree: &mut Json) {
    if tree.get("swagger").is_none() || tree.get("openapi").is_some() {
        return;
    }
    let mut paths = Map::new();
    let root = Written {
        tree,
        node: tree,
        origin: "#".into(),
    };
    for (path, item) in root.child("paths").iter().flat_map(Written::entries) {
        let operations = METHODS
            .iter()
            .filter_map(|method| Some((*method, operation(&item, &item.child(method)?)?)));
        paths.insert(path.clone(), operations.collect());
    }
    let declared = root.child("securityDefinitions");
    let schemes: Json = declared
        .iter()
        .flat_map(Written::entries)
        .map(|(name, scheme)| (name, scheme.mark(security_scheme(scheme.node))))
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

/// A node of the document as it was, at the end of any references.
struct Written<'t> {
    tree: &'t Json,
    node: &'t Json,
    /// A reference to it.
    origin: String,
}

impl<'t> Written<'t> {
    fn inner(&self, step: &str, node: &'t Json) -> Self {
        let (node, origin) = match node["$ref"].as_str().zip(follow(self.tree, node)) {
            Some((reference, target)) => (target, reference.to_owned()),
            None => (node, format!("{}/{}", self.origin, escape_step(step))),
        };
        let tree = self.tree;
        Self { tree, node, origin }
    }

    fn child(&self, key: &str) -> Option<Self> {
        Some(self.inner(key, self.node.get(key)?))
    }

    fn entries(&self) -> impl Iterator<Item = (&'t String, Self)> {
        let entries = self.node.as_object().into_iter().flatten();
        entries.map(|(key, node)| (key, self.inner(key, node)))
    }

    fn items(&self) -> impl Iterator<Item = Self> {
        let items = self.node.as_array().into_iter().flatten().enumerate();
        items.map(|(index, node)| self.inner(&index.to_string(), node))
    }

    /// Notes in `new` that it stands for this node, so that a warning in it finds its line.
    fn mark(&self, mut new: Json) -> Json {
        if new.is_object() {
            new[ORIGIN] = self.origin.as_str().into();
        }
        new
    }

    /// An operation's media types under `key`, or else the document's.
    fn media(&self, key: &str) -> Vec<&'t str> {
        let declared = [self.node, self.tree]
            .into_iter()
            .find_map(|owner| owner[key].as_array().filter(|all| !all.is_empty()));
        declared.map_or(vec!["application/json"], |all| {
            all.iter().filter_map(Json::as_str).collect()
        })
    }

    /// The schema of a body parameter or a response, in each of these media types.
    fn content(&self, media: &[&str]) -> Json {
        let body = self.mark(json!({ "schema": self.node["schema"] }));
        media.iter().map(|media| (*media, body.clone())).collect()
    }
}

fn operation(item: &Written, old: &Written) -> Option<Json> {
    let mut new = old.mark(Json::Object(old.node.as_object()?.clone()));
    let consumes = old.media("consumes");
    let (mut parameters, mut fields, mut required) = (Vec::new(), Map::new(), Vec::new());
    let lists = [item, old].map(|owner| owner.child("parameters"));
    for written in lists.iter().flatten().flat_map(Written::items) {
        let parameter = written.mark(written.node.clone());
        match (parameter["in"].as_str(), written.node["name"].as_str()) {
            (Some("body"), _) => {
                new["requestBody"] = json!({ "content": written.content(&consumes) })
            }
            (Some("formData"), Some(name)) => {
                required.extend((is_set(&parameter["required"])).then_some(name));
                fields.insert(name.to_owned(), parameter);
            }
            (Some(_), _) => parameters.push(plain_parameter(&parameter)),
            (None, _) => parameters.push(parameter),
        }
    }
    if !fields.is_empty() {
        let is_file = |field: &Json| field["type"] == "file" || field["items"]["type"] == "file";
        let multipart = fields.values().any(is_file)
            || consumes.contains(&MULTIPART) && !consumes.contains(&FORM);
        let media = if multipart { MULTIPART } else { FORM };
        let styles: Json = (fields.iter())
            .filter(|(_, field)| field["type"] == "array" && !is_file(field))
            // A name such as `tags[]` is one to repeat, although the default is a list with commas.
            .filter(|(name, field)| !name.ends_with("[]") || field["collectionFormat"].is_string())
            .map(|(name, field)| (name, plain_parameter(field)))
            .collect();
        let form = json!({ "type": "object", "properties": fields, "required": required });
        new["requestBody"] =
            json!({ "content": { media: { "schema": form, "encoding": styles } } });
    }
    // What has the wrong type stays, to be warned of.
    if !parameters.is_empty() || old.node["parameters"].is_array() {
        new["parameters"] = parameters.into();
    }
    if let Some(responses) = old.child("responses").filter(|all| all.node.is_object()) {
        let produces = old.media("produces");
        let responses = responses.entries().map(|(status, response)| {
            let body = response
                .node
                .get("schema")
                .map(|_| response.content(&produces));
            let headers = &response.node["headers"];
            (status, json!({ "headers": headers, "content": body }))
        });
        new["responses"] = responses.collect();
    }
    Some(new)
}

/// A 2.0 parameter is its own schema.
fn plain_parameter(old: &Json) -> Json {
    let (style, explode) = match old["collectionFormat"].as_str() {
        Some("multi") => ("form", true),
        Some("ssv") => ("spaceDelimited", false),
        Some("tsv") => ("tabDelimited", false),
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
        Some("oauth2") => {
            let flow = match old["flow"].as_str() {
                Some("application") => "clientCredentials",
                Some("accessCode") => "authorizationCode",
                Some("password") => "password",
                _ => "implicit",
            };
            let urls = json!({ "tokenUrl": old["tokenUrl"], "scopes": old["scopes"] });
            json!({ "type": "oauth2", "flows": { flow: urls } })
        }
        _ => old.clone(),
    }
}
