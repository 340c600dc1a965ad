//! Finding a data source's object by its exact name, through the list.

use serde_json::Value as Json;

use super::attributes::{field_at, parse_at};
use super::call::Caller;
use super::paging::{Lister, Listing};
use super::table::Lookup;
use super::wire::nfc;
use super::{answer, wire};
use crate::provider::{Error, Result};
use crate::value::Value;

/// How many of several matches an error lists.
const MOST_LISTED: usize = 5;

/// `config` with the key of the one object that has its name. `noun` is for errors.
pub async fn with_key(
    caller: Caller<'_>,
    lookup: &Lookup,
    noun: &str,
    config: &Value,
) -> Result<Value> {
    let Lookup { list, by, key, .. } = lookup;
    let name_of = |object: &Value| Some(nfc(&object.get(by).to_text()?).into_owned());
    let Some(wanted) = name_of(config).filter(|_| config.get(key).is_null()) else {
        return Ok(config.clone());
    };
    // An attribute that fills a parameter is not decoded, so it is taken from the row itself.
    let key_of = |row: &Json| -> Option<Value> {
        let shown = wire::property(field_at(caller.fields, &[lookup.shown_as])?, row);
        parse_at(caller.fields, &[key], &wire::text(shown)?)
    };
    let lister = Lister {
        caller,
        operation: list,
        object: config,
    };
    let Listing { rows, first, .. } = lister.all(usize::MAX).await?;
    let (response, mut keys, mut warned) = (first.or_error()?, Vec::new(), Vec::new());
    let live = rows.iter();
    for row in live.filter(|row| !answer::is_tombstone(row, lookup.gone)) {
        // A list's filter may match a part of the name, or pass over its case.
        let object = caller.more_attributes(list, &response, &row, &mut warned)?;
        if name_of(&object).as_ref() != Some(&wanted) {
            continue;
        }
        let keyless = || {
            response.unexpected(&format!(
                "An item in the response has no `{}`.",
                lookup.shown_as
            ))
        };
        let found = key_of(&row).ok_or_else(keyless)?;
        if !keys.contains(&found) {
            keys.push(found);
        }
    }
    let error = match &keys[..] {
        [only] => {
            let mut config = config.clone();
            config.set(key, only.clone());
            return Ok(config);
        }
        [] => Error::new(format!("No {noun} has the {by} {wanted:?}"))
            .detail(format!("{list} lists no item with exactly that {by}.")),
        several => {
            let listed = several.iter().take(MOST_LISTED);
            let listed: Vec<_> = listed.filter_map(Value::to_text).collect();
            Error::new(format!("More than one {noun} has the {by} {wanted:?}")).detail(format!(
                "Give `{key}` instead. The {} matches include {}.",
                several.len(),
                listed.join(", ")
            ))
        }
    };
    Err(error.at(*by))
}
