//! State from an earlier schema version.

use serde_json::Value as Json;

use crate::provider::{Error, Result};
use crate::rest::hooks::Erased;
use crate::rest::table::{Change, Lifted, ResourceTable};
use crate::rest::wire;
use crate::value::json::{typed_content, typed_slot};

/// The changes from one version to the next.
pub fn changes(table: &ResourceTable, from: i64) -> impl Iterator<Item = Change> {
    table
        .upgrades
        .iter()
        .filter(move |upgrade| upgrade.from == from)
        .flat_map(|upgrade| upgrade.changes)
        .copied()
}

pub fn upgrade(
    table: &ResourceTable,
    hooks: &dyn Erased,
    version: i64,
    mut state: Json,
) -> Result<Json> {
    if version > table.version {
        return Err(
            Error::new("This state was written by a newer version of the provider")
                .detail("Upgrade the provider."),
        );
    }
    for from in version..table.version {
        changes(table, from).try_for_each(|change| apply(change, change.path(), &mut state))?;
        hooks.upgrade(from, &mut state)?;
    }
    Ok(state)
}

fn apply(change: Change, path: &[&str], value: &mut Json) -> Result<()> {
    match (path, change, value) {
        (_, _, Json::Null) => {}
        (["*", rest @ ..], _, Json::Array(items)) => items
            .iter_mut()
            .try_for_each(|item| apply(change, rest, item))?,
        (["*", rest @ ..], _, Json::Object(entries)) => entries
            .values_mut()
            .try_for_each(|entry| apply(change, rest, entry))?,
        ([name, rest @ ..], _, value) => value
            .get_mut(name)
            .map_or(Ok(()), |entry| apply(change, rest, entry))?,
        ([], Change::Rename(_, names), value) => {
            let moved: Vec<_> = names
                .iter()
                .filter_map(|(old, new)| Some((new, value.get_mut(old)?.take())))
                .collect();
            moved
                .into_iter()
                .for_each(|(new, entry)| value[new] = entry);
        }
        ([], Change::Remove(_), value) => *value = Json::Null,
        ([], Change::ToText(_), value) => *value = wire::text(value).into(),
        ([], Change::ToJson(_), value) => {
            *value = crate::rest::wire::sorted(value.take()).to_string().into()
        }
        ([], Change::FromJson(_), value) => {
            let held = value.as_str().map(wire::literal);
            if let Some(text @ Json::String(_)) = held {
                *value = text;
            }
        }
        ([], Change::ToDynamic(_), value) => {
            if let Some(held) = value.as_str().map(wire::literal) {
                *value = typed_slot(&wire::tree(&held));
            }
        }
        ([], Change::FromDynamic(_), value) => {
            let held = typed_content(value).map_or(&*value, |(_, content)| content);
            *value = wire::sorted(held.clone()).to_string().into();
        }
        ([], Change::Lift(moves), Json::Object(state)) => lift(moves, state),
        ([], Change::Lift(_) | Change::Hook(_), _) => {}
        ([], Change::Wrap(_), value) => *value = Json::Array(vec![value.take()]),
        ([], Change::Unwrap(path), Json::Array(items)) if items.len() > 1 => {
            return Err(Error::new(format!("`{}` now holds one value, and the state has {}", path.join("."), items.len()))
                .detail("The state is unchanged. With the earlier version of the provider, apply a configuration that has one value; or remove the object from state and import it."));
        }
        ([], Change::Unwrap(_), value) => *value = value[0].clone(),
    }
    Ok(())
}

fn lift(moves: &[Lifted], state: &mut serde_json::Map<String, Json>) {
    let holders = moves.iter().filter_map(|lifted| lifted.from.first());
    let holders: Json = holders
        .filter_map(|name| state.remove_entry(*name))
        .collect();
    for Lifted { from, to, value } in moves {
        let found = gather(&holders, from);
        if !found.is_null() {
            state.insert((*to).to_owned(), value.map_or(found, wire::literal));
        }
    }
}

/// What `path` leads to, with a list for each `*` in it.
fn gather(value: &Json, path: &[&str]) -> Json {
    match (path, value) {
        ([], _) => value.clone(),
        (["*", rest @ ..], Json::Array(items)) => {
            items.iter().map(|item| gather(item, rest)).collect()
        }
        ([name, rest @ ..], _) => gather(&value[*name], rest),
    }
}
