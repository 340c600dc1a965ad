//! Attributes that a body holds elsewhere than at the top of its object.

use serde_json::{Map, Value as Json, json};

use super::table::{Field, Kind};
use super::wire;

/// Puts an attribute's JSON where requests hold it.
pub fn place(properties: &mut Map<String, Json>, field: &Field, value: Json) {
    let value = match field.links_to {
        Some(target) => json!({ "data": linkage(field, target, value) }),
        None => value,
    };
    let mut holder = properties;
    for name in field.within {
        let inner = holder.entry(*name).or_insert_with(|| json!({}));
        let Json::Object(inner) = inner else {
            return;
        };
        holder = inner;
    }
    holder.insert(field.wire.to_owned(), value);
}

/// Ids as the objects that JSON:API refers by.
fn linkage(field: &Field, target: &str, ids: Json) -> Json {
    let link = |id: Json| json!({ "type": target, "id": id });
    match ids {
        Json::Array(ids) => ids.into_iter().map(link).collect(),
        Json::Null if matches!(field.kind, Kind::List(_) | Kind::Set(_)) => json!([]),
        Json::Null => Json::Null,
        Json::String(id) if id.is_empty() => Json::Null,
        id => link(id),
    }
}

/// For each object that attributes were lifted out of, the properties in it that none stands for.
pub fn left_behind(fields: &[Field], object: &Json) -> Map<String, Json> {
    let mut left = Map::new();
    // A relationship that the document lacks is shown with links, which no request may hold.
    for field in fields.iter().filter(|field| field.within == ["attributes"]) {
        let holder = field.within[0];
        if let Some(properties) = object[holder].as_object() {
            let rest = left
                .entry(holder)
                .or_insert_with(|| properties.clone().into());
            if let Json::Object(rest) = rest {
                rest.retain(|name, _| name != field.wire && field.read_as.get(1) != Some(&&**name));
            }
        }
    }
    left.retain(|_, rest| !wire::is_blank(rest));
    left
}

/// `object` with the secrets that `body`, the whole answer, shows beside it.
pub fn with_issued(fields: &[Field], mut object: Json, body: &Json) -> Json {
    for field in fields.iter().filter(|field| !field.issued_at.is_empty()) {
        let issued = wire::at(body, field.issued_at);
        if !issued.is_null() && (object.is_object() || object.is_null()) {
            object[field.wire] = issued.clone();
        }
    }
    object
}
