//! Fields that the update's body takes under another name, or in another form, than the create's.

use std::collections::HashSet;

use super::Placed;
use super::offers::{self, Slot};
use super::places::{by_name, placed, without_new};
use crate::base::names::snake;
use crate::infer::attributes::writing::is_only_in_create;
use crate::infer::body::Body;
use crate::infer::fields::field::Field;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::spec::Type;

/// A field that the update lacks, and a property of the update that seems to stand for it.
struct Match<'a, 'd> {
    fields: &'a [Field<'d>],
    field: &'a Field<'d>,
    slot: &'a Slot<'d>,
    place: Placed,
}

const PLACE: &[Rule<fn(&Match) -> Option<Vec<Placed>>>] = &[
    rule!(
        new_name,
        "the update accepts the attribute's new value under another name"
    ),
    rule!(
        id_for_object,
        "one request accepts an object, and the other accepts that object's id"
    ),
];

const SUPERSEDED: &[Rule<fn(&Field) -> bool>] = &[rule!(
    only_carries_another,
    "the property only carries the new value of another attribute"
)];

pub fn places<'d>(
    inference: &Inference<'d>,
    body: &Body<'d>,
    fields: &[Field<'d>],
) -> Vec<Proposal<Placed>> {
    let api = inference.api;
    let slots = offers::slots(api, &body.schema, &[]);
    let in_both: HashSet<_> = fields
        .iter()
        .filter(|field| field.sides.create.is_some() && field.sides.update.is_some())
        .map(|field| &field.wire)
        .collect();
    let top = slots
        .iter()
        .filter(|slot| slot.at.len() == 1 && !in_both.contains(&slot.at[0]));
    let slots: Vec<_> = top.collect();
    let lacking = fields.iter().filter(|field| {
        (is_only_in_create(field)
            || field.is_key() && field.is_input() && field.presence().is_none())
            && field.carried().is_none()
    });
    let found = lacking.filter_map(|field| {
        slots.iter().find_map(|slot| {
            let found = Match {
                fields,
                field,
                slot,
                place: by_name(api, field, slot)?,
            };
            inference.first(PLACE, |rule| rule(&found))
        })
    });
    let each = |found: Proposal<Vec<Placed>>| {
        let places = found.value.clone().into_iter();
        places.map(move |place| found.with(place))
    };
    found.flat_map(each).collect()
}

/// The name of a field at a place that another is sent to, if it is no use as an attribute.
pub fn superseded(inference: &Inference, field: &Field) -> Option<Proposal<String>> {
    inference.first(SUPERSEDED, |rule| rule(field).then(|| field.name.clone()))
}

/// Whether a place is for a value that differs from the present one.
pub fn is_for_new_value(at: &[String]) -> bool {
    let name = at.last().map(|name| snake(name));
    name.is_some_and(|name| without_new(&name).is_some())
}

/// `PATCH /labels/{name}` with `new_name`.
fn new_name(found: &Match) -> Option<Vec<Placed>> {
    without_new(&found.slot.name).map(|_| vec![found.place.clone()])
}

/// `owner: {id}` in the create, and `owner` or `owner_id` in the update; or the other way round.
fn id_for_object(
    Match {
        fields,
        field,
        slot,
        place,
    }: &Match,
) -> Option<Vec<Placed>> {
    if place.field.len() == 1 && place.at.len() == 1 {
        return None;
    }
    // While the object is not configured, the update must not drop what the server has there.
    let is_shown_id = |other: &&Field| {
        !other.is_input()
            && other.word == format!("{}_id", field.word)
            && other.r#type == Type::String
    };
    let shown = fields
        .iter()
        .find(is_shown_id)
        .filter(|_| field.sides.read.is_none());
    let kept = shown.map(|id| placed(id, &slot.at));
    Some(kept.into_iter().chain([place.clone()]).collect())
}

/// `new_name`, which no create takes and no read shows.
fn only_carries_another(field: &Field) -> bool {
    field.is_input() && field.sides.create.is_none() && field.sides.response().is_none()
}
