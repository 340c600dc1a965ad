//! The ways to change a field in place, other than under its own name in the update's body.

mod elements;
mod endpoints;
mod offers;
mod places;
mod switches;
pub mod update;

use serde_json::Value as Json;

use super::family::{Family, Op};
use super::fields::field::Field;
use super::rule::{Inference, Proposal, Rule, rule};
use crate::spec::{Elements, Names};
use offers::Offer;

/// Where a body holds a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// The field's name, then the property that stands for it if it is an object.
    pub field: Names,
    /// Empty for the body itself. `0` stands for each element of a list, and `?size` for a query
    /// parameter.
    pub at: Names,
}

/// The query parameter that a place names, if it is not in the body.
pub fn in_query(at: &[String]) -> Option<&str> {
    at.first()?.strip_prefix('?')
}

/// A call that changes some fields.
#[derive(Clone)]
pub struct Change<'d> {
    pub write: Op<'d>,
    pub carries: Vec<Placed>,
    /// What its body needs besides, and does not change.
    pub sends: Vec<Placed>,
    pub constants: Vec<(Names, Json)>,
    /// The value that it gives its one field, without sending it.
    pub sets: Option<Json>,
    /// The update needs that value, or a new value of the field needs it cleared.
    pub required_first: bool,
    /// The elements of its one list that it is sent, if not all.
    pub elements: Option<Elements>,
    /// It leaves alone what it is not sent.
    pub partial: bool,
    /// The call that shows its one field, and where, if the resource's read does not.
    pub read: Option<(Op<'d>, Names)>,
}

/// A resource, and what the paths below its own offer.
struct Subject<'a, 'd> {
    inference: &'a Inference<'d>,
    noun: &'d str,
    update: Option<Op<'d>>,
    fields: &'a [Field<'d>],
    offers: Vec<Offer<'d>>,
    /// The fields that have a call already.
    settled: Names,
}

type Changes = for<'d> fn(&Subject<'_, 'd>, &Offer<'d>) -> Option<Vec<Change<'d>>>;

const CHANGE: &[Rule<Changes>] = {
    use {elements::*, endpoints::*, switches::*};
    &[
        rule!(
            own_endpoint,
            "a path below the object's is named for the attribute"
        ),
        rule!(
            changing_verb,
            "an operation below the object's path accepts the attribute, and is named for a change"
        ),
        rule!(
            new_secret,
            "an operation is named for resetting the secret, and accepts the new value"
        ),
        rule!(
            attached_to_one,
            "one operation attaches the object to what the attribute names, and another detaches it"
        ),
        rule!(
            pair_of_verbs,
            "one operation turns the attribute on, and another turns it off"
        ),
        rule!(
            one_verb,
            "an operation is named for switching the attribute"
        ),
        rule!(
            added_and_removed,
            "an operation accepts the elements to add, and those to remove"
        ),
        rule!(
            adding_and_removing,
            "one operation adds elements, and another removes them"
        ),
    ]
};

/// The calls for the fields that are not `settled`. A field gets the first that fits it.
pub fn propose<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    fields: &[Field<'d>],
    settled: Names,
) -> Vec<Proposal<Change<'d>>> {
    let mut subject = Subject {
        inference,
        noun: family.noun(),
        update: family.update,
        fields,
        offers: offers::below(inference.api, family),
        settled,
    };
    let mut changes = Vec::new();
    for rule in CHANGE.chunks(1) {
        for offer in &subject.offers {
            let Some(found) = inference.first(rule, |apply| apply(&subject, offer)) else {
                continue;
            };
            for change in &found.value {
                let carried = change.carries.iter().map(|placed| placed.field[0].clone());
                subject.settled.extend(carried);
                changes.push(found.with(change.clone()));
            }
        }
    }
    changes
}

impl<'a, 'd> Subject<'a, 'd> {
    fn open_fields(&self) -> impl Iterator<Item = &'a Field<'d>> {
        let fields = self.fields.iter();
        fields.filter(|field| field.presence().is_some() && !self.settled.contains(&field.name))
    }
}
