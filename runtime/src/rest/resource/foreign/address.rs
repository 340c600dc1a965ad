//! The key of an object and of its parents, from another provider's state.

use super::source::{SEPARATORS, Source};
use super::url;
use crate::provider::{Error, Result};
use crate::rest::attributes::{field_at, parse_at};
use crate::rest::table::{Names, ProviderTable, ResourceTable};
use crate::value::Value;

/// The text of each part of the import id, where it is known.
type Parts = Vec<Option<String>>;

/// State with nothing but the parts of the import id. One that a setting supplies is left out.
pub fn find(provider: &ProviderTable, table: &ResourceTable, source: &Source) -> Result<Value> {
    let places = configured(table, source.type_name);
    let parts = match places {
        Some(places) => (places.iter())
            .map(|place| source.text(&Vec::from_iter(place.split('.'))))
            .collect(),
        None if source.is_generic() => from_url(provider, table, source)?,
        None => from_attributes(table, source)?,
    };
    let mut address = Value::object::<&str>([]);
    for (index, (names, text)) in table.import_id.iter().zip(parts).enumerate() {
        if places.is_some_and(|places| places[index] == ResourceTable::FROM_SETTING) {
            continue;
        }
        let name = names.join(".");
        let fault = match text.map(|text| parse_at(table.fields, names, &text)) {
            Some(Some(value)) => {
                address.set_at(names, value);
                continue;
            }
            Some(None) => format!("The old state's value for `{name}` is not a number."),
            None => format!("The old state has no value for `{name}`."),
        };
        return Err(unclear(table, source, fault));
    }
    Ok(address)
}

/// Where the provider's author says that the state of this type has each part.
fn configured(table: &ResourceTable, type_name: &str) -> Option<Names> {
    let found = table.moved_keys.iter().find(|(name, _)| *name == type_name);
    let places = found.map(|(_, places)| *places);
    places.filter(|places| places.len() == table.import_id.len())
}

fn from_url(provider: &ProviderTable, table: &ResourceTable, source: &Source) -> Result<Parts> {
    let url = url::stored(source).unwrap_or_default();
    // `/projects/1/hooks/2` also ends as `/hooks/{id}` does.
    let is_best = |ours: &url::Fit| {
        let mut fits = (provider.resources.iter()).filter_map(|other| url::fit(other, &url));
        fits.all(|other| other.fixed <= ours.fixed)
    };
    let fit = url::fit(table, &url).filter(is_best).ok_or_else(|| {
        let fault = format!(
            "The old state's path is not that of a {}: {url}",
            table.name
        );
        unclear(table, source, fault)
    })?;
    let in_body = |names: Names| source.in_body(field_at(table.fields, names)?);
    let parts = table.import_id.iter();
    Ok(parts
        .map(|names| in_url(&fit, names).or_else(|| in_body(names).filter(|_| names.len() == 1)))
        .collect())
}

fn in_url(fit: &url::Fit, names: Names) -> Option<String> {
    let found = fit.parameters.iter().find(|(own, _)| *own == names);
    found.map(|(_, text)| text.clone())
}

/// Attributes of the same names come first, since `id` is whatever the other provider made it.
fn from_attributes(table: &ResourceTable, source: &Source) -> Result<Parts> {
    let parts = table.import_id.iter();
    let mut parts: Parts = parts.map(|names| by_name(table, source, names)).collect();
    let Some(id) = source.text(&["id"]) else {
        return Ok(parts);
    };
    let key = table.import_id.iter().position(|names| *names == table.key);
    if let Some(own) = key.and_then(|key| parts[key].as_deref())
        && table.key == ["id"]
        && own != id
        && !id.split(SEPARATORS).any(|piece| piece == own)
    {
        let fault = format!("The old state's `id` and `{}_id` differ.", table.name);
        return Err(unclear(table, source, fault));
    }
    let mut from_id = match url::fit(table, &id) {
        Some(fit) => Vec::from_iter(table.import_id.iter().map(|names| in_url(&fit, names))),
        None => split(&id, &parts).unwrap_or_default(),
    };
    if let Some(key) = key.filter(|_| from_id.is_empty()) {
        from_id = vec![None; parts.len()];
        from_id[key] = Some(id);
    }
    for (part, found) in parts.iter_mut().zip(from_id) {
        *part = part.take().or(found);
    }
    Ok(parts)
}

fn by_name(table: &ResourceTable, source: &Source, names: Names) -> Option<String> {
    let name = *names.last()?;
    let qualified = format!("{}_{name}", table.name);
    // If this resource has such an attribute too, it is about something else.
    let by_alias = |alias: &str| match field_at(table.fields, &[alias]) {
        Some(_) => None,
        None => source.text(&[alias]),
    };
    if name == "id" {
        return by_alias(&qualified);
    }
    let other = match name.strip_suffix("_id") {
        Some(parent) => parent.to_owned(),
        None => format!("{name}_id"),
    };
    let mut others = [name, &qualified, &other].into_iter();
    (source.text(names)).or_else(|| others.find_map(by_alias))
}

/// An id such as `12/34`, if it has a piece for each part and agrees with those that are `known`.
/// The other pieces are taken to be in the order of the import id.
fn split(id: &str, known: &Parts) -> Option<Parts> {
    let mut splits = SEPARATORS
        .iter()
        .map(|mark| Vec::from_iter(id.split(*mark)));
    let mut pieces = splits.find(|pieces| pieces.len() > 1 && pieces.len() == known.len())?;
    for part in known.iter().flatten() {
        pieces.remove(pieces.iter().position(|piece| piece == part)?);
    }
    let mut pieces = pieces.into_iter().map(str::to_owned);
    let parts = known.iter();
    Some(Vec::from_iter(
        parts.map(|part| part.clone().or_else(|| pieces.next())),
    ))
}

fn unclear(table: &ResourceTable, source: &Source, fault: String) -> Error {
    let (name, from) = (table.name, source.type_name);
    Error::new(format!("The state of `{from}` does not say which {name} it is"))
        .detail(fault)
        .detail("The state is unchanged. If the new type is the right one, use a `removed` block for the old resource and an `import` block for the new one.")
        .detail(format!("The provider's author can say where `{from}` has the key, with `moved_keys` under `resources.{name}` in tfsmith.yaml."))
}
