//! Another provider's state, in this resource's shape.

use serde_json::{Map, Value as Json};

use super::address;
use super::source::{Source, only};
use crate::provider::Result;
use crate::rest::attributes::{Unset, attribute};
use crate::rest::resource::engine::TIMEOUTS;
use crate::rest::resource::guards::identity::NAMES;
use crate::rest::table::{Field, Kind, ProviderTable, ResourceTable};
use crate::rest::wire;
use crate::value::json;

/// Whether state of the current schema version has the attributes that this resource stores.
pub fn is_ours(table: &ResourceTable, state: &Json) -> bool {
    let mut names = table.fields.iter().map(|field| field.name);
    state.get(TIMEOUTS).is_some() && names.all(|name| state.get(name).is_some())
}

/// The object's address, and each value that has an attribute of the same name and type. The read
/// checks the object against those values, and keeps the ones that the API does not return.
pub fn convert(
    provider: &ProviderTable,
    table: &ResourceTable,
    type_name: &str,
    stored: &Json,
) -> Result<Json> {
    let source = Source::new(table, type_name, stored);
    let address = address::find(provider, table, &source)?;
    // The attributes of a generic type, such as `path` and `id`, are about its requests.
    let own = if source.is_generic() {
        &Json::Null
    } else {
        stored
    };
    let mut state = object(table.fields, own);
    // An `id` that is neither a number nor a UUID may be the other provider's invention.
    let is_servers = |id: &str| {
        let is_uuid = id.len() == 36 && id.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
        let is_key = address.at(table.key).to_text().as_deref() == Some(id);
        !is_key && (is_uuid || id.chars().all(|c| c.is_ascii_digit()))
    };
    if !source.text(&["id"]).is_some_and(|id| is_servers(&id)) {
        state.remove("id");
    }
    for field in table.fields {
        let found = source.in_body(field).filter(|_| field.reference.is_none());
        if let Some(value) = found.and_then(|text| fitted(field, &text.into())) {
            state.entry(field.name).or_insert(value);
        }
    }
    if !NAMES.iter().any(|name| state.contains_key(*name)) {
        state.extend(name_by_another_word(table, own));
    }
    let mut state = Json::Object(state);
    for names in table.import_id {
        let place = names.iter().fold(&mut state, |json, name| &mut json[name]);
        *place = address.at(names).into();
    }
    Ok(state)
}

/// The object's name, where the other provider calls it `title` and this one `name`, for example.
fn name_by_another_word(table: &ResourceTable, stored: &Json) -> Option<(String, Json)> {
    let name = (NAMES.iter().map(|name| &stored[name])).find(|name| !wire::is_blank(name))?;
    let is_shown = |field: &&Field| !field.parameter && !field.unread && !field.sensitive;
    let shown = |name: &&str| (table.fields.iter().filter(is_shown)).find(|own| own.name == *name);
    let field = NAMES.iter().find_map(shown)?;
    Some((field.name.to_owned(), fitted(field, name)?))
}

fn object(fields: &[Field], stored: &Json) -> Map<String, Json> {
    let entry = |field: &Field| Some((field.name.to_owned(), fitted(field, &stored[field.name])?));
    fields.iter().filter_map(entry).collect()
}

/// `stored` as a value of `field`. HashiCorp's SDK stores a blank where nothing was set.
fn fitted(field: &Field, stored: &Json) -> Option<Json> {
    if field.write_only || wire::is_blank(stored) {
        return None;
    }
    if let Kind::Object(fields) = field.kind {
        let entries = object(fields, only(stored));
        return (!entries.is_empty()).then_some(entries.into());
    }
    if let (Kind::Dynamic, Some(text)) = (field.kind, stored.as_str())
        && field.reads_strings_as_json()
    {
        return Some(json::typed_slot(&wire::tree(&wire::literal(text))));
    }
    let of = attribute(field, Unset::StaysNull).value_type();
    let converted = wire::scalar(field.kind, stored).map(|value| Json::from(&value));
    let mut forms = [stored.clone()].into_iter().chain(converted);
    forms.find(|form| json::decode(form, &of).is_ok())
}
