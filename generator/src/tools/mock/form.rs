//! A form body as the JSON that its schema describes.

use serde_json::Value as Json;

use crate::openapi::normalise::{Api, Form, Schema};

const DEEPEST: usize = 32;

pub fn parse<'d>(api: &Api<'d>, schema: &Schema<'d>, body: &[u8]) -> Json {
    let mut tree = Json::Null;
    for (name, text) in url::form_urlencoded::parse(body) {
        add(api, schema, &mut tree, &name, &text);
    }
    tree
}

/// Adds one field, whose name may lead inside an object: `name[key]`.
pub fn add<'d>(api: &Api<'d>, schema: &Schema<'d>, tree: &mut Json, name: &str, text: &str) {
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
