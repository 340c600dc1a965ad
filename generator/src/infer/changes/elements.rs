//! Calls that change a list by the elements that it gains and loses.

use serde_json::json;

use super::endpoints::fill;
use super::offers::{Offer, Slot};
use super::places::{by_name, holding};
use super::{Change, Placed, Subject};
use crate::base::names::words;
use crate::base::words::Words;
use crate::infer::attributes::writing::is_only_in_create;
use crate::infer::fields::field::Field;
use crate::infer::vocabulary::{ADDS, ALTERS, ID, REMOVES};
use crate::openapi::normalise::{Form, Method};
use crate::spec::{Elements, Names, Type};

/// `PUT /flags/{id}/tags` with `{addedTags, removedTags}`, or with `{add, remove}`.
pub fn added_and_removed<'d>(
    subject: &Subject<'_, 'd>,
    offer: &Offer<'d>,
) -> Option<Vec<Change<'d>>> {
    lists(subject).find_map(|field| {
        let is_call_named = nouns(&offer.words, &ALTERS) == nouns_of(field);
        let slot_for = |verbs: &Words| {
            offer.slots.iter().find(|slot| {
                let all = words(&slot.name);
                let rest = nouns(&all, verbs);
                all.iter().any(|word| verbs.is(word))
                    && matches!(slot.schema.form, Form::Array(_))
                    && (rest == nouns_of(field) || rest.is_empty() && is_call_named)
            })
        };
        let (added, removed) = (slot_for(&ADDS)?, slot_for(&REMOVES)?);
        let half = |elements, slot, other| {
            let place = holding(subject.inference.api, field, slot)?;
            sending(subject, offer, (place, elements), Some(other))
        };
        Some(vec![
            half(Elements::Added, added, removed)?,
            half(Elements::Removed, removed, added)?,
        ])
    })
}

/// `POST .../add_tags` and `POST .../remove_tags`, or a POST and a DELETE of `.../tags`, each with a list.
pub fn adding_and_removing<'d>(
    subject: &Subject<'_, 'd>,
    adding: &Offer<'d>,
) -> Option<Vec<Change<'d>>> {
    let has_verb = |offer: &Offer, verbs: &Words| offer.words.iter().any(|word| verbs.is(word));
    if !has_verb(adding, &ADDS) && adding.operation.method != Method::Post {
        return None;
    }
    let field = lists(subject).find(|field| nouns(&adding.words, &ADDS) == nouns_of(field))?;
    let removing = subject.offers.iter().find(|offer| {
        (has_verb(offer, &REMOVES) || offer.operation.method == Method::Delete)
            && nouns(&offer.words, &REMOVES) == nouns_of(field)
    })?;
    let half = |elements, offer: &Offer<'d>| {
        let api = subject.inference.api;
        let is_list = |slot: &&Slot| matches!(slot.schema.form, Form::Array(_));
        let mut slots = offer.slots.iter().filter(is_list);
        let place = match slots.find_map(|slot| by_name(api, field, slot)) {
            Some(place) => place,
            None => holding(api, field, offer.value().as_ref().filter(is_list)?)?,
        };
        sending(subject, offer, (place, elements), None)
    };
    Some(vec![
        half(Elements::Added, adding)?,
        half(Elements::Removed, removing)?,
    ])
}

fn lists<'a, 'd>(subject: &Subject<'a, 'd>) -> impl Iterator<Item = &'a Field<'d>> {
    subject.open_fields().filter(|field| {
        is_only_in_create(field) && matches!(field.r#type, Type::List(_) | Type::Set(_))
    })
}

/// What a name is about: `tag` for `tag_ids_to_add`.
fn nouns(words: &[String], verbs: &Words) -> Names {
    let is_noun = |word: &&String| !verbs.is(word) && !ID.is(word) && *word != "to";
    words.iter().filter(is_noun).cloned().collect()
}

fn nouns_of(field: &Field) -> Names {
    nouns(&words(&field.word), &Words(&[]))
}

/// The call for one half of the change. `other` is its place for the other half.
fn sending<'d>(
    subject: &Subject<'_, 'd>,
    offer: &Offer<'d>,
    (place, elements): (Placed, Elements),
    other: Option<&Slot<'d>>,
) -> Option<Change<'d>> {
    let mut change = offer.change();
    (change.carries, change.elements) = (vec![place], Some(elements));
    let left = fill(subject, offer, &mut change, &|_, _| false);
    for slot in left.into_iter().filter(|slot| slot.is_required) {
        other.filter(|other| other.at == slot.at)?;
        change.constants.push((slot.at.clone(), json!([])));
    }
    (!offer.wipes() && !change.carries.is_empty()).then_some(change)
}
