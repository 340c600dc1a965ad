//! Which calls an update needs, and in what order.

use super::removals;
use crate::rest::encode::encode;
use crate::rest::reconcile::{self, Sending, Shape, Write};
use crate::rest::table::{Extra, Names, Operation, Place, ResourceTable, Source, UpdateStyle};
use crate::rest::wire;

/// Picks top-level attributes by name.
pub type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// One call that changes the object.
pub struct Call {
    pub operation: &'static Operation,
    pub how: Sending,
    /// It is the resource's own update.
    pub is_main: bool,
    /// The attributes of its body.
    pub covered: Vec<&'static str>,
    /// The attributes that it is sent for.
    pub changed: Vec<&'static str>,
}

impl Call {
    /// Whether it would ask for what is so already, which an action often refuses.
    pub fn is_needless(&self, root: Shape, write: Write) -> bool {
        let is_so = |name: &&str| {
            let own = write.child(name);
            !own.before.is_null() && reconcile::same(root.child(name), own.planned, own.before)
        };
        self.how == Sending::Action && self.changed.iter().all(is_so)
    }

    /// What is locked, paused or archived often takes no change. So a switch is turned off before
    /// the other calls, and on after them.
    fn turn(&self) -> u8 {
        match self.operation.sets {
            Some("false" | "null") => 0,
            None if !self.is_main => 1,
            None => 2,
            Some(_) => 3,
        }
    }
}

pub fn due(table: &'static ResourceTable, write: Write, wanted: Wanted) -> Vec<Call> {
    let extras = table.extras.iter();
    let extras = extras.filter_map(|extra| extra_call(table, extra, write, wanted));
    let mut calls: Vec<_> = extras.chain(main_call(table, wanted)).collect();
    calls.sort_by_key(Call::turn);
    calls
}

pub fn main_call(table: &'static ResourceTable, wanted: Wanted) -> Option<Call> {
    let operation = table.update.as_ref()?;
    let is_parameter = |name| {
        operation.parameters.iter().any(|p| {
            p.place != Place::Path && matches!(p.source, Source::Attribute([only]) if *only == name)
        })
    };
    let fields = || Shape::root(table.fields).fields().map(|shape| shape.field);
    let changed: Vec<_> = fields()
        .filter(|field| (field.in_update || is_parameter(field.name)) && wanted(field.name))
        .map(|field| field.name)
        .collect();
    let covered = fields().filter(|field| {
        let is_restated = table.update_style != UpdateStyle::Changed && !field.sent_if_changed;
        field.in_update && (is_restated || field.always_sent || wanted(field.name))
    });
    (!changed.is_empty()).then(|| Call {
        operation,
        how: removals::main_sending(table, operation),
        is_main: true,
        covered: covered.map(|field| field.name).collect(),
        changed,
    })
}

fn extra_call(
    table: &'static ResourceTable,
    extra: &'static Extra,
    write: Write,
    wanted: Wanted,
) -> Option<Call> {
    let operation = extra.write.as_ref()?;
    // Many a create takes a switch's position and passes it over.
    let is_left_by_create = |name: &str| {
        let own = write.child(name);
        write.prior.is_null() && !own.config.is_null() && !own.before.is_null()
    };
    let is_unset = |name: &str| {
        let twin = Shape::root(table.fields).child(name).field.twins;
        let mut names = twin.map(|(twin, _)| twin).into_iter().chain([name]);
        write.prior.is_null() && names.all(|name| write.config.get(name).is_null())
    };
    let is_due = |name: &&str| match (operation.sets, switch_to(table, write, name)) {
        _ if is_unset(name) => false,
        (None, None) => wanted(name),
        (own, needed) => own == needed && (wanted(name) || is_left_by_create(name)),
    };
    let changed: Vec<_> = extra.attributes.iter().copied().filter(is_due).collect();
    let covered: Names = match operation.sets {
        Some(_) => &[],
        None => extra.attributes,
    };
    (!changed.is_empty()).then(|| Call {
        operation,
        how: removals::extra_sending(operation),
        is_main: false,
        covered: covered.to_vec(),
        changed,
    })
}

/// The `sets` of the call that gives an attribute the value that it is to have, if one does.
fn switch_to(table: &ResourceTable, write: Write, name: &str) -> Option<&'static str> {
    let field = Shape::root(table.fields).child(name);
    let own = write.child(name);
    let mut values = removals::extra_writes(table, name).filter_map(|write| write.sets);
    match own.planned.is_unknown() {
        true => values.find(|value| *value == "null" && own.config.is_null()),
        false => values.find(|value| wire::literal(value) == encode(field, own.planned)),
    }
}
