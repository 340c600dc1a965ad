//! Whether what is thought to force replacement can be changed in place after all.

use serde_json::{Value as Json, json};

use super::batches::{Changed, Editor};
use crate::base::words::is_same_name;
use crate::infer::doubts::slots::Slot;
use crate::infer::doubts::writes;
use crate::infer::family::Family;
use crate::spec::{Attribute, Flag, Operation};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::json::Arguments;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::values::harmless::only_changes;

/// Tries the update on each such argument, and then any other plain write that takes it.
pub fn learn(editor: &mut Editor, changed: &mut Changed) -> Attempt<()> {
    let is_fixed = |attribute: &Attribute| {
        attribute.has(Flag::ForcesReplacement)
            && attribute.has(Flag::NotInUpdate)
            && !attribute.has(Flag::Unread)
    };
    if editor.driver.resource().update.is_some() {
        let changes = editor.changes(is_fixed);
        keep_what_works(editor, changes, changed, &|driver, names| {
            for name in names.keys() {
                driver.learn_of(
                    name,
                    "in_update",
                    true,
                    "the update changed the value, although the document does not say that it can",
                );
            }
        })?;
    }
    let mut changes = editor.changes(is_fixed);
    changes.retain(|name, _| call_for(editor.driver, name).is_some());
    keep_what_works(editor, changes, changed, &|driver, names| {
        let calls: Json = names
            .keys()
            .filter_map(|name| call_for(driver, name))
            .collect();
        driver.learn(
            "extra_calls",
            calls,
            "each of these operations changed its attribute in place",
        );
    })
}

/// Makes the changes under the facts that `propose` gives for them, and keeps those of the changes
/// that took effect.
fn keep_what_works(
    editor: &mut Editor,
    changes: Arguments,
    changed: &mut Changed,
    propose: &dyn Fn(&mut Driver, &Arguments),
) -> Attempt<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let (mut arguments, mut stored) = (editor.object.arguments.clone(), Arguments::new());
    editor.try_facts(
        |driver| propose(driver, &changes),
        |editor| {
            stored = editor.try_all(changes.clone())?.stored;
            Ok(false)
        },
    )?;
    if !stored.is_empty() {
        propose(editor.driver, &stored);
    }
    arguments.extend(stored.clone());
    editor.object.arguments = arguments;
    changed.absorb(Changed {
        stored,
        ..Changed::default()
    });
    editor.sync()
}

/// The entry of `extra_calls` for a write below the object that takes an argument and does no more.
fn call_for(driver: &Driver, name: &str) -> Option<Json> {
    let (api, attribute) = (driver.context.api, driver.attribute(name)?);
    let read = driver.context.operation(&driver.read)?;
    let family = Family {
        read: Some(read),
        ..Family::default()
    };
    let wire = attribute.wire_name();
    let takes_it = |slot: &Slot| {
        let is_named = |name: &str| is_same_name(slot.name(), name);
        slot.is_plain && slot.at.len() == 1 && (is_named(wire) || is_named(&format!("new_{wire}")))
    };
    let mut writes = writes::concerning(api, &family, "").into_iter();
    let write = writes.find(|write| {
        let call = Operation {
            method: write.operation.method.as_str().into(),
            path: write.operation.path.into(),
            ..Operation::default()
        };
        let tail = write.operation.route.below(&read.route);
        tail.is_some_and(|tail| !tail.is_empty())
            && only_changes(api, &call, attribute)
            && write.slots.iter().any(takes_it)
    })?;
    Some(json!({ "write": write.operation.to_string(), "attribute": wire }))
}
