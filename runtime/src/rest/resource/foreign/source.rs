//! Finding values in another provider's state.

use serde_json::Value as Json;

use crate::rest::reconcile::looks_masked;
use crate::rest::table::{Field, ResourceTable};
use crate::rest::wire;

/// Where providers for any REST API keep a response or a request, most recent first.
const BODIES: [&str; 6] = [
    "api_response",
    "output",
    "response",
    "create_response",
    "data",
    "body",
];
/// What providers put between the parts of an id.
pub const SEPARATORS: [char; 4] = ['/', ':', ',', '|'];

pub struct Source<'a> {
    pub type_name: &'a str,
    pub state: &'a Json,
    /// The object as the API spells it, wherever the state has it whole.
    bodies: Vec<Json>,
}

impl<'a> Source<'a> {
    pub fn new(table: &ResourceTable, type_name: &'a str, state: &'a Json) -> Self {
        let is_attribute = |name: &str| table.fields.iter().any(|field| field.name == name);
        let has_path = state["path"].is_string() && !is_attribute("path");
        let bodies = (BODIES.iter())
            .filter(|name| has_path || !is_attribute(name))
            .map(|name| opened(&state[name]))
            .filter(Json::is_object)
            .map(|body| match &table.read {
                Some(read) if read.paging.is_none() => wire::content(read, &body).clone(),
                _ => body,
            });
        Self {
            type_name,
            state,
            bodies: bodies.collect(),
        }
    }

    /// Whether the type stands for any object of any API, as `restapi_object` does.
    pub fn is_generic(&self) -> bool {
        !self.bodies.is_empty() && self.state["path"].is_string()
    }

    /// The string, number or boolean at `place`. A number in `place` chooses an element of a list,
    /// or a part of a string such as `12/34`.
    pub fn text(&self, place: &[&str]) -> Option<String> {
        let mut found = self.state[place.first()?].clone();
        for name in &place[1..] {
            found = match (opened(&found), name.parse::<usize>()) {
                (Json::Array(items), Ok(index)) => items.get(index)?.clone(),
                (object @ Json::Object(_), _) => object[name].clone(),
                (list @ Json::Array(_), _) => only(&list)[name].clone(),
                (_, index) => {
                    let mut parts = found.as_str()?.split(SEPARATORS);
                    parts.nth(index.ok()?)?.into()
                }
            };
        }
        wire::text(&found).filter(|text| !text.is_empty())
    }

    /// The string, number or boolean that a stored body has for a top-level field.
    pub fn in_body(&self, field: &Field) -> Option<String> {
        let values = self.bodies.iter().map(|body| wire::property(field, body));
        let mut shown = values.filter(|json| !looks_masked(&(*json).into()));
        shown.find_map(|json| wire::text(json).filter(|text| !text.is_empty()))
    }
}

/// The element of a list of one, which is how HashiCorp's SDK stores a nested object.
pub fn only(json: &Json) -> &Json {
    match json.as_array().map(Vec::as_slice) {
        Some([element]) => element,
        _ => json,
    }
}

/// What a string of JSON or a dynamic value holds. Any other value stands for itself.
fn opened(json: &Json) -> Json {
    match json {
        Json::String(text) => wire::literal(text),
        Json::Object(pair)
            if pair.len() == 2 && json["type"].is_array() && pair.contains_key("value") =>
        {
            json["value"].clone()
        }
        _ => json.clone(),
    }
}
