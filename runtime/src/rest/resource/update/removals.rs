//! How each attribute is updated, and what the user is told when one is removed.

use crate::provider::Diagnostic;
use crate::rest::layout;
use crate::rest::reconcile::{Fate, Memory, Removal, Removals, Sending, Shape};
use crate::rest::table::{Body, Operation, ResourceTable, Source, UpdateStyle};
use crate::value::{Path, Step, Value};

pub const REMEDY: &str = "The provider's author can say how to clear the attribute, with `server_default` or `nullable` in tfsmith.yaml.";

/// How the resource's own update treats its body.
pub fn main_sending(table: &ResourceTable, update: &Operation) -> Sending {
    let mut parameters = update.parameters.iter();
    let has_mask = parameters.any(|parameter| parameter.source == Source::UpdateMask);
    match (table.update_style, update.body) {
        (_, Some(Body::JsonPatch)) => partial_sending(update),
        (UpdateStyle::Full, _) if update.method == "PUT" => Sending::Replace,
        (UpdateStyle::Full, _) => Sending::Restate,
        // What an update mask names is replaced, by nothing if the body lacks it.
        (UpdateStyle::Changed, Some(Body::Json(_))) if has_mask => Sending::Replace,
        _ => partial_sending(update),
    }
}

pub fn extra_sending(write: &Operation) -> Sending {
    match partial_sending(write) {
        _ if write.partial || write.sets.is_some() => Sending::Action,
        Sending::Patch if write.method == "PUT" && write.sends_only.is_none() => Sending::Restate,
        other => other,
    }
}

fn partial_sending(operation: &Operation) -> Sending {
    match operation.body {
        Some(Body::JsonPatch) if layout::step_op(operation, "remove").is_some() => Sending::Steps,
        Some(Body::MergePatch) => Sending::Merge,
        Some(Body::Form | Body::IndexedForm) => Sending::Form,
        _ => Sending::Patch,
    }
}

/// The extra calls that write a top-level attribute.
pub fn extra_writes(table: &ResourceTable, name: &str) -> impl Iterator<Item = &'static Operation> {
    (table.extras.iter())
        .filter(move |extra| extra.attributes.contains(&name))
        .filter_map(|extra| extra.write.as_ref())
}

pub fn find(table: &ResourceTable, config: &Value, prior: &Value, memory: &Memory) -> Removals {
    let how = |field: Shape| {
        let mut writes = extra_writes(table, field.name());
        let unsets = extra_writes(table, field.name()).any(|write| write.sets == Some("null"));
        match (writes.next(), &table.update) {
            // Like a patch's `remove`, such a call needs no value.
            _ if unsets => Sending::Steps,
            (Some(write), _) => extra_sending(write),
            (None, Some(update)) if field.field.in_update => main_sending(table, update),
            // A parameter is simply not sent, and a hook sees that the value is unknown.
            _ => Sending::Replace,
        }
    };
    let root = Shape::root(table.fields);
    let mut removals = Removals::find(root, table.key, [config, prior], memory, &how);
    removals.0.retain(|removal| {
        removal.fate != Fate::LeftOut || is_in_a_body(table, root, &removal.path)
    });
    removals
}

fn is_in_a_body(table: &ResourceTable, root: Shape, path: &Path) -> bool {
    let Some(Step::Attribute(name)) = path.steps().first() else {
        return false;
    };
    table.update.is_some() && root.child(name).field.in_update
        || (table.extras.iter()).any(|extra| extra.attributes.contains(&name.as_str()))
}

/// What a plan must say beside its difference.
pub fn notice(Removal { path, fate }: &Removal) -> Option<Diagnostic> {
    let notice = match fate {
        Fate::Stays => Diagnostic::new(format!("`{path}` is removed, but keeps its value"))
            .detail("The API's description gives no way to clear the attribute, so the server's value is left as it is. To change it, set the attribute to the value that you want.")
            .detail(REMEDY),
        Fate::Fixed => Diagnostic::new(format!("`{path}` is removed, but keeps its value"))
            .detail("No update can change the attribute. To get an object without this value, apply with `-replace`."),
        Fate::LeftOut => Diagnostic::new(format!("`{path}` is removed, but may keep its value"))
            .detail("The update will omit the attribute, because the API's description gives no default and no other way to clear it. Some APIs then restore their default, and others keep the value. To be sure, set the attribute to the value that you want.")
            .detail(REMEDY),
        _ => return None,
    };
    Some(notice.at(path.clone()))
}
