//! A form body as the JSON that its schema describes.

use serde_json::Value as Json;

use super::Refusal;
use crate::openapi::normalise::{Api, Content, Form, Schema};
use crate::spec::{Part, PartKind};

const DEEPEST: usize = 32;

pub fn parse<'d>(api: &Api<'d>, content: &Content<'d>, body: &[u8]) -> Result<Json, Refusal> {
    let (schema, parts) = (api.schema(&content.schema), api.parts(content));
    let mut tree = Json::Null;
    for (name, text) in url::form_urlencoded::parse(body) {
        let is_json = |part: &Part| part.name == name && part.kind == PartKind::Json;
        if parts.iter().any(is_json) && !text.is_empty() {
            tree[&*name] = text
                .parse()
                .map_err(|error| (400, format!("the field `{name}` is not JSON: {error}")))?;
        } else {
            add_as_documented(api, &schema, &parts, &mut tree, &name, &text);
        }
    }
    Ok(tree)
}

/// Adds one field, which `parts` may describe as a joined value or a property of an exploded object.
pub fn add_as_documented<'d>(
    api: &Api<'d>,
    schema: &Schema<'d>,
    parts: &[Part],
    tree: &mut Json,
    name: &str,
    text: &str,
) {
    let properties = api.all_properties(schema);
    let schema_of = |part: &Part| api.schema(&properties[part.name.as_str()]);
    for part in parts {
        let is_list = matches!(schema_of(part).form, Form::Array(_));
        match &part.kind {
            PartKind::Joined(separator) if part.name == name && !text.is_empty() => {
                let mut pieces = text.split(separator);
                while let Some(piece) = pieces.next() {
                    if is_list {
                        add(api, schema, tree, name, piece);
                    } else {
                        let value = pieces.next().unwrap_or_default();
                        put(api, schema, tree, &[name, piece], value);
                    }
                }
                return;
            }
            PartKind::Exploded if !is_list && !properties.contains_key(name) => {
                let object = schema_of(part);
                if object.object().is_none() || api.all_properties(&object).contains_key(name) {
                    return put(api, schema, tree, &[&part.name, name], text);
                }
            }
            _ => {}
        }
    }
    add(api, schema, tree, name, text);
}

/// Adds one field, whose name may lead inside an object: `name[key]`.
fn add<'d>(api: &Api<'d>, schema: &Schema<'d>, tree: &mut Json, name: &str, text: &str) {
    let steps: Vec<_> = name
        .split('[')
        .map(|step| step.trim_end_matches(']'))
        .take(DEEPEST)
        .collect();
    put(api, schema, tree, &steps, text);
}

/// An empty value is null, which is how a form clears one.
fn put<'d>(api: &Api<'d>, schema: &Schema<'d>, place: &mut Json, steps: &[&str], text: &str) {
    match (&schema.form, steps) {
        (_, []) if text.is_empty() => *place = Json::Null,
        (Form::Array(items), _) => {
            let mut list = place.as_array_mut().map(std::mem::take).unwrap_or_default();
            let index = steps
                .first()
                .and_then(|step| step.parse().ok())
                .unwrap_or(list.len())
                .min(list.len());
            list.resize(list.len().max(index + 1), Json::Null);
            put(
                api,
                &api.schema(items),
                &mut list[index],
                steps.get(1..).unwrap_or_default(),
                text,
            );
            *place = Json::Array(list);
        }
        (_, []) => *place = typed(schema, text),
        (form, [name, rest @ ..]) => {
            let inner = match form {
                Form::Map(values) => values.clone(),
                _ => api
                    .all_properties(schema)
                    .get(name)
                    .cloned()
                    .unwrap_or_default(),
            };
            if !place.is_object() {
                *place = serde_json::json!({});
            }
            put(api, &api.schema(&inner), &mut place[*name], rest, text);
        }
    }
}

pub fn typed(schema: &Schema, text: &str) -> Json {
    let is_literal = matches!(schema.form, Form::Integer | Form::Number | Form::Boolean);
    text.parse()
        .ok()
        .filter(|_| is_literal)
        .unwrap_or_else(|| text.into())
}
