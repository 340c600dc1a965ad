//! Which calls an update needs, and in what order.

use super::removals;
use crate::provider::Diagnostic;
use crate::rest::encode::encode;
use crate::rest::reconcile::{self, Sending, Shape, Write};
use crate::rest::table::{
    Elements, Extra, Names, Operation, Place, ResourceTable, Source, UpdateStyle,
};
use crate::rest::wire;
use crate::value::Value;

/// Picks top-level attributes by name.
pub type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// One call that changes the object.
pub struct Call {
    pub operation: &'static Operation,
    pub how: Sending,
    /// It is the resource's own update.
    pub is_main: bool,
    /// A later call changes the same attribute again.
    pub is_interim: bool,
    /// The attributes of its body.
    pub covered: Vec<&'static str>,
    /// The attributes that it is sent for.
    pub changed: Vec<&'static str>,
}

impl Call {
    fn extra(operation: &'static Operation, covered: Names, changed: Vec<&'static str>) -> Self {
        Self {
            operation,
            how: removals::extra_sending(operation),
            is_main: false,
            is_interim: false,
            covered: covered.to_vec(),
            changed,
        }
    }

    /// Whether it would ask for what is so already, which an action often refuses.
    pub fn is_needless(&self, root: Shape, write: Write) -> bool {
        let is_so = |name: &&str| {
            let (field, value) = (root.child(name), write.child(name));
            !value.before.is_null()
                && match self.operation.sets {
                    Some(json) => is_json(field, value.before, json),
                    None => reconcile::same(field, value.planned, value.before),
                }
        };
        self.how == Sending::Action && self.changed.iter().all(is_so)
    }

    /// Whether it takes the object out of use for the update alone.
    pub fn switches_off(&self) -> bool {
        self.is_interim && self.operation.required_first && self.operation.sets != Some("null")
    }

    /// What is locked, paused or archived often takes no change. So a switch is turned off before
    /// the other calls, and on after them. An edited element is removed before it is added again.
    fn turn(&self) -> u8 {
        match self.operation.sets {
            _ if self.operation.required_first => 0,
            Some("false" | "null") => 0,
            None if self.operation.elements == Some(Elements::Removed) => 1,
            None if !self.is_main => 2,
            None => 3,
            Some(_) => 4,
        }
    }
}

pub fn is_json(field: Shape, value: &Value, json: &str) -> bool {
    encode(field, value) == wire::literal(json)
}

pub fn due(table: &'static ResourceTable, write: Write, wanted: Wanted) -> Vec<Call> {
    let extras = table.extras.iter();
    let extras = extras.filter_map(|extra| extra_call(table, extra, write, wanted));
    let mut calls: Vec<_> = extras.chain(main_call(table, wanted)).collect();
    calls.sort_by_key(Call::turn);
    for extra in table.extras {
        add_required_first(table, extra, write, &mut calls);
    }
    for index in 0..calls.len() {
        let (call, later) = (&calls[index], &calls[index + 1..]);
        let is_repeated = later.iter().any(|other| other.changed == call.changed);
        calls[index].is_interim = is_repeated && !call.is_main;
    }
    calls
}

/// Adds the call of `extra` if one that is due needs it first, and the call that undoes it.
fn add_required_first(
    table: &'static ResourceTable,
    extra: &'static Extra,
    write: Write,
    calls: &mut Vec<Call>,
) {
    let first = extra.write.as_ref().filter(|call| call.required_first);
    let (Some(first), &[name]) = (first, extra.attributes) else {
        return;
    };
    let held = write.before.get(name);
    let asked = calls
        .iter()
        .find(|call| call.changed == [name] && !call.is_main);
    if held.is_null() || asked.is_some_and(|call| call.operation.sets == first.sets) {
        return;
    }
    let is_asked = asked.is_some();
    if first.sets == Some("null") {
        if is_asked && held != write.planned.get(name) {
            calls.insert(0, Call::extra(first, &[], vec![name]));
        }
    } else if let Some(back) = way_back(table, name, held)
        && calls.iter().any(|call| call.is_main)
    {
        calls.insert(0, Call::extra(first, &[], vec![name]));
        calls.extend((!is_asked).then_some(back));
    }
}

/// The call that gives a switch the value `held` again, after the one that an update needs first.
pub fn way_back(table: &ResourceTable, name: &'static str, held: &Value) -> Option<Call> {
    let field = Shape::root(table.fields).child(name);
    let restores = |call: &&Operation| {
        !call.required_first && call.sets.is_some_and(|json| is_json(field, held, json))
    };
    let back = removals::extra_writes(table, name).find(restores)?;
    Some(Call::extra(back, &[], vec![name]))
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
        is_interim: false,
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
    let has_no_elements = |name: &str| {
        let list = Shape::root(table.fields).child(name);
        let is_empty = |half| reconcile::elements(list, write, half).is_empty();
        operation.elements.is_some_and(is_empty)
    };
    let is_due = |name: &&str| match (operation.sets, switch_to(table, write, name)) {
        _ if is_unset(name) || has_no_elements(name) => false,
        (None, None) => wanted(name),
        (own, needed) => own == needed && (wanted(name) || is_left_by_create(name)),
    };
    let changed: Vec<_> = extra.attributes.iter().copied().filter(is_due).collect();
    let covered: Names = match operation.sets {
        Some(_) => &[],
        None => extra.attributes,
    };
    (!changed.is_empty()).then(|| Call::extra(operation, covered, changed))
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

/// What a plan must say if its update switches the object off for a moment.
pub fn notice(table: &'static ResourceTable, write: Write, wanted: Wanted) -> Option<Diagnostic> {
    let mut calls = due(table, write, wanted).into_iter();
    let first = calls.find(Call::switches_off)?;
    let (name, value) = (first.changed.first()?, first.operation.sets?);
    Some(
        Diagnostic::new(format!("The {} is out of use while it is updated", table.name))
            .detail(format!("The API accepts an update only while `{name}` is {value}. So the provider sends {} first, and changes `{name}` back afterwards.", first.operation)),
    )
}
