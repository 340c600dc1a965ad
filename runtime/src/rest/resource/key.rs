//! The key and the unique name of an object, and the plan for a change of its key.

use crate::provider::{Error, Plan, Result};
use crate::rest::attributes::field_at;
use crate::rest::client::url;
use crate::rest::reconcile::loosely;
use crate::rest::table::{Creation, Mode, Names, Operation, Place, ResourceTable, Source};
use crate::value::Value;

/// The arguments in the object's body that say which of the objects with one key is meant, as a
/// filter of the read or of the delete does.
pub fn scopes(table: &ResourceTable) -> impl Iterator<Item = Names> {
    let is_chosen = field_at(table.fields, table.key).is_some_and(|key| key.mode != Mode::Computed);
    let operations = [&table.read, &table.delete].into_iter().flatten();
    let parameters = operations.flat_map(|operation| operation.parameters);
    parameters.filter_map(move |parameter| {
        let Source::Attribute(names) = parameter.source else {
            return None;
        };
        let field = field_at(table.fields, names)?;
        let is_in_body = field.in_create && !field.parameter && !field.unread;
        (is_chosen && parameter.place == Place::Query && is_in_body && names != table.key)
            .then_some(names)
    })
}

/// What tells an object from every other of this provider.
pub fn identity(table: &ResourceTable, object: &Value) -> String {
    // An optional header may choose a namespace, although no import id has it.
    let parameters = table.read.iter().flat_map(|read| read.parameters);
    let namespaces = parameters.filter_map(|parameter| match parameter.source {
        Source::Attribute(names) if parameter.place == Place::Header => {
            field_at(table.fields, names)?
                .forces_replacement
                .then_some(names)
        }
        _ => None,
    });
    let parts = (table.import_id.iter().copied())
        .chain(scopes(table))
        .chain(namespaces)
        .chain([table.key]);
    let parts: Vec<_> = parts.map(|names| object.at(names).to_text()).collect();
    format!("{} {parts:?}", table.name)
}

/// Whether the configuration says where the new object will be, so that it can be read beforehand.
pub fn is_chosen(table: &ResourceTable, planned: &Value) -> bool {
    let mut parts = table.import_id.iter().chain([&table.key]);
    parts.all(|names| {
        names.is_empty()
            || planned
                .at(names)
                .to_text()
                .is_some_and(|text| !text.is_empty())
    })
}

/// The values by which the list finds a new object, loosely spelled.
pub fn unique_name(table: &ResourceTable, object: &Value) -> Option<Vec<String>> {
    let parts = table.unique_by.iter();
    let parts = parts.map(|name| Some(loosely(&object.get(name).to_text()?)));
    parts
        .collect::<Option<Vec<_>>>()
        .filter(|parts| !parts.is_empty())
}

/// What a create looks for before it is sent, if another create could take that in the meantime.
pub fn contested_name(table: &ResourceTable, planned: &Value) -> Option<String> {
    match table.creation {
        Creation::ReplaceAll => Some(table.name.to_owned()),
        _ if is_chosen(table, planned) => Some(identity(table, planned).to_lowercase()),
        _ => Some(format!("{} {:?}", table.name, unique_name(table, planned)?)),
    }
}

/// Whether the key is a whole segment of the operation's path.
pub fn has_key_segment(table: &ResourceTable, operation: &Operation) -> bool {
    operation.parameters.iter().any(|parameter| {
        let slot = format!("{{{}}}", parameter.name);
        parameter.place == Place::Path
            && parameter.source == Source::Attribute(table.key)
            && operation.path.split('/').any(|segment| segment == slot)
    })
}

/// Leaves the key unknown in a plan that changes what it is made from.
pub fn plan_change(table: &ResourceTable, plan: &mut Plan) {
    let is_computed = field_at(table.fields, table.key).is_some_and(|f| f.mode == Mode::Computed);
    let is_changed = |name: &&str| plan.planned.get(name) != plan.prior.get(name);
    if is_computed && !plan.prior.is_null() && table.key_follows.iter().any(is_changed) {
        plan.planned.set_at(table.key, Value::Unknown);
    }
}

/// Refuses to give an object a key under which it might never be found again.
pub fn check_planned(table: &ResourceTable, plan: &Plan) -> Result<()> {
    let key = plan.planned.at(table.key);
    let mut operations = [&table.read, &table.update, &table.delete]
        .into_iter()
        .flatten();
    let is_refused = key.as_str().is_some_and(url::is_dots)
        && key != plan.prior.at(table.key)
        && operations.any(|operation| has_key_segment(table, operation));
    match table.key.first() {
        Some(name) if is_refused => Err(Error::new(format!(
            "`{}` cannot be `.` or `..`",
            table.key.join(".")
        ))
        .detail(
            "The value goes into the object's URL, where `.` and `..` refer to other paths. Choose another value.",
        )
        .at(*name)),
        _ => Ok(()),
    }
}
