//! Attributes that a body holds elsewhere than at the top of its object.

use serde_json::{Map, Value as Json, json};

use super::table::{Field, Kind, Names};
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
/// `moves` are those of the write that is to send them back.
pub fn left_behind(fields: &[Field], moves: &[(Names, Names)], object: &Json) -> Map<String, Json> {
    let mut left = Map::new();
    for field in fields {
        let holder = match (field.within, field.read_as) {
            // A relationship that the document lacks is shown with links, which no request may hold.
            ([holder @ "attributes"], _) => holder,
            (_, [holder, _]) if moves.iter().any(|(_, to)| *to == field.read_as) => holder,
            _ => continue,
        };
        let Some(properties) = object[holder].as_object() else {
            continue;
        };
        // An output of the holder's name has the properties in it that no request takes.
        let outputs = fields.iter().find(|output| output.wire == *holder);
        let outputs = outputs.map_or(&[][..], |output| output.kind.fields());
        let rest = left
            .entry(*holder)
            .or_insert_with(|| properties.clone().into());
        if let Json::Object(rest) = rest {
            rest.retain(|name, _| {
                name != field.wire
                    && field.read_as.get(1) != Some(&&**name)
                    && !wire::declares(outputs, name)
            });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_no_attribute_stands_for_goes_back_into_a_wrapper_that_the_write_has() {
        const USED: &[Field] = &[Field::computed("used", Kind::Integer)];
        const FIELDS: &[Field] = &[
            Field::optional("size", Kind::Integer).read_as(&["spec", "size"]),
            Field::computed("spec", Kind::Object(USED)),
        ];
        let read = json!({ "spec": { "size": 1, "used": 2, "unlisted": 3 } });
        let left = left_behind(FIELDS, &[(&["size"], &["spec", "size"])], &read);
        assert_eq!(Json::from(left), json!({ "spec": { "unlisted": 3 } }));
        assert!(left_behind(FIELDS, &[], &read).is_empty());
    }
}
