//! A `multipart/form-data` body as the JSON that its schema describes. A file becomes its text.

use axum::body::{Body, Bytes};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use serde_json::Value as Json;

use super::{Refusal, form};
use crate::openapi::normalise::{Api, Content, Form};
use crate::spec::PartKind;

pub struct Part {
    name: String,
    has_filename: bool,
    is_json: bool,
    content: Bytes,
}

/// None for a body of another type.
pub async fn read(headers: &HeaderMap, body: Bytes) -> Option<multer::Result<Vec<Part>>> {
    let boundary = multer::parse_boundary(headers.get(CONTENT_TYPE)?.to_str().ok()?).ok()?;
    let mut reader = multer::Multipart::new(Body::from(body).into_data_stream(), boundary);
    let all = async {
        let mut parts = Vec::new();
        while let Some(field) = reader.next_field().await? {
            parts.push(Part {
                name: field.name().unwrap_or_default().to_owned(),
                has_filename: field.file_name().is_some(),
                is_json: (field.content_type())
                    .is_some_and(|media| media.as_ref().contains("json")),
                content: field.bytes().await?,
            });
        }
        Ok(parts)
    };
    Some(all.await)
}

pub fn parse<'d>(api: &Api<'d>, content: &Content<'d>, parts: &[Part]) -> Result<Json, Refusal> {
    let (schema, documented) = (api.schema(&content.schema), api.parts(content));
    let properties = api.all_properties(&schema);
    let mut tree = serde_json::json!({});
    for part in parts {
        let (name, text) = (&*part.name, String::from_utf8_lossy(&part.content));
        let kind = documented.iter().find(|other| other.name == name);
        let own = properties.get(name).map(|handle| api.schema(handle));
        let form = own.as_ref().map(|schema| &schema.form);
        match kind.map(|part| &part.kind) {
            Some(PartKind::File) if !part.has_filename && !text.is_empty() => {
                return Err((400, format!("the part `{name}` is not a file")));
            }
            _ if part.is_json && !part.has_filename && !matches!(form, Some(Form::String)) => {
                let value: Json = text
                    .parse()
                    .map_err(|error| (400, format!("the part `{name}` is not JSON: {error}")))?;
                match (&mut tree[name], form) {
                    (Json::Array(earlier), _) => earlier.push(value),
                    (place, Some(Form::Array(_))) if !value.is_array() => {
                        *place = Json::Array(vec![value]);
                    }
                    (place, _) => *place = value,
                }
            }
            _ => form::add_as_documented(api, &schema, &documented, &mut tree, name, &text),
        }
    }
    Ok(tree)
}
