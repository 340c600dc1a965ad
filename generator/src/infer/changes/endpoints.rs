//! Calls that are sent a field's new value.

use serde_json::Value as Json;

use super::offers::{Offer, Slot};
use super::places::{self, by_name, fits, has_child, holding, placed};
use super::{Change, Placed, Subject};
use crate::base::names::{singular, snake, words};
use crate::base::words::Words;
use crate::infer::attributes::writing::is_only_in_create;
use crate::infer::body::Body;
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::infer::fields::field::Field;
use crate::infer::paging::is_paging_parameter;
use crate::infer::vocabulary::{
    ADDS_OR_REMOVES, ALTERS, ASSIGNS, ATTACHES, CALLED_BY, DETACHES, ID, LOCATION, MOVES, RENAMES,
    RENEWS_SECRET, RESIZES, SETTINGS, SIZE, UNASSIGNS, UPGRADES, VERSION_OR_TIER, is_secret,
};
use crate::openapi::normalise::{Form, Method};
use crate::spec::{Names, Type};

/// `PUT /servers/{id}/labels`, `PATCH .../config` and `POST .../tune`.
pub fn own_endpoint<'d>(subject: &Subject<'_, 'd>, offer: &Offer<'d>) -> Option<Vec<Change<'d>>> {
    let method = &offer.operation.method;
    if offer.tag.is_some() || verb(offer).is_some() || !is_harmless(offer) {
        return None;
    }
    let is_settings = offer.words.iter().all(|word| SETTINGS.is(word));
    let named = subject.open_fields().find(|field| {
        // Any other write to a list may well add to it.
        let replaces = *method == Method::Put || field.r#type.element().is_none();
        let is_output = !field.is_input() && *method != Method::Post && is_plain(field);
        replaces && (is_only_in_create(field) || is_output) && is_named_for(offer, field)
            || is_all_it_takes(subject, offer, field)
    });
    // A POST to a plural adds one of many.
    let noun = snake(offer.operation.route.last_literal());
    let adds = offer.is_collection || !is_settings && singular(&noun) != noun;
    if named.is_none() && !is_settings || *method == Method::Post && adds {
        return None;
    }
    let mut change = offer.change();
    change
        .carries
        .extend(named.and_then(|field| whole_or_sole(subject, offer, field)));
    let is_carried = |field: &Field, _: &Slot| {
        named.is_some_and(|named| named.name == field.name)
            || is_only_in_create(field) && is_settings && !is_bystander(field)
    };
    let left = fill(subject, offer, &mut change, &is_carried);
    // A PUT that can be read back replaces all that it shows.
    change.partial = *method != Method::Put || offer.read.is_none();
    if left.iter().any(|slot| slot.is_required || !change.partial) || change.carries.is_empty() {
        return None;
    }
    change.read = read(subject, offer, &change.carries);
    Some(vec![change])
}

/// `POST /servers/{id}/resize`, `.../actions/change_type`, or `.../actions` with `type: rename`.
pub fn changing_verb<'d>(subject: &Subject<'_, 'd>, offer: &Offer<'d>) -> Option<Vec<Change<'d>>> {
    let verb = verb(offer).filter(|_| is_harmless(offer))?;
    let mut change = offer.change();
    let objects: Names = offer
        .words
        .iter()
        .filter(|word| *word != verb)
        .cloned()
        .collect();
    let is_object = |field: &Field| !objects.is_empty() && words(&field.word).ends_with(&objects);
    let named = (subject.open_fields()).find(|field| is_only_in_create(field) && is_object(field));
    change
        .carries
        .extend(named.and_then(|field| whole_or_sole(subject, offer, field)));
    let is_carried = |field: &Field, slot: &Slot| {
        let is_meant = is_object(field) || acts_on(verb, field);
        let is_new = places::without_new(&slot.name).is_some();
        is_only_in_create(field) && (is_meant || is_new || !slot.is_shared && !is_bystander(field))
    };
    let left = fill(subject, offer, &mut change, &is_carried);
    // A choice that the call insists on is the user's to make, by an argument of its own.
    let is_choice =
        |slot: &Slot| matches!(slot.schema.form, Form::Boolean) || !slot.schema.choices.is_empty();
    for slot in left.into_iter().filter(|slot| slot.is_required) {
        let is_free = subject.fields.iter().all(|field| field.name != slot.name);
        (is_free && is_choice(slot)).then_some(())?;
        change.sends.push(Placed {
            field: vec![slot.name.clone()],
            at: slot.at.clone(),
        });
    }
    let undoing = match &change.carries[..] {
        [] => return None,
        [only] if ASSIGNS.is(verb) => undoing(subject, &UNASSIGNS, &objects, only),
        _ => None,
    };
    Some([change].into_iter().chain(undoing).collect())
}

/// `POST /users/{id}/password/reset` with `{password}`. It discards nothing but the old secret.
pub fn new_secret<'d>(subject: &Subject<'_, 'd>, offer: &Offer<'d>) -> Option<Vec<Change<'d>>> {
    let (verbs, objects): (Names, Names) =
        (offer.words.iter().cloned()).partition(|word| RENEWS_SECRET.is(word));
    if verbs.is_empty() || offer.operation.method == Method::Delete {
        return None;
    }
    let is_carried = |field: &Field, _: &Slot| {
        let is_named = !objects.is_empty() && words(&field.word).ends_with(&objects);
        is_named && is_only_in_create(field) && is_secret(&field.word, "")
    };
    let mut change = offer.change();
    let left = fill(subject, offer, &mut change, &is_carried);
    let is_complete = left.iter().all(|slot| !slot.is_required);
    (is_complete && !change.carries.is_empty()).then(|| vec![change])
}

/// `POST /volumes/{id}/attach` with the `server_id` that the create takes, beside a `detach`.
pub fn attached_to_one<'d>(
    subject: &Subject<'_, 'd>,
    offer: &Offer<'d>,
) -> Option<Vec<Change<'d>>> {
    let (verb, objects) = offer.words.split_first()?;
    if !ATTACHES.is(verb) || !objects.is_empty() || !is_harmless(offer) {
        return None;
    }
    let is_carried = |field: &Field, slot: &Slot| {
        let is_one_shown = field.r#type.can_be_key() && field.sides.read.is_some();
        slot.is_required && is_only_in_create(field) && is_one_shown && !is_bystander(field)
    };
    let mut change = offer.change();
    let left = fill(subject, offer, &mut change, &is_carried);
    let [only] = &change.carries[..] else {
        return None;
    };
    let detach = undoing(subject, &DETACHES, objects, only)?;
    let is_complete = left.iter().all(|slot| !slot.is_required);
    is_complete.then(|| {
        vec![
            change,
            Change {
                required_first: true,
                ..detach
            },
        ]
    })
}

/// The call with one of these verbs, such as `unassign`, that clears the field.
fn undoing<'d>(
    subject: &Subject<'_, 'd>,
    verbs: &Words,
    objects: &[String],
    field: &Placed,
) -> Option<Change<'d>> {
    let offer = subject.offers.iter().find(|offer| {
        let words = offer.words.split_first();
        words.is_some_and(|(verb, rest)| verbs.is(verb) && rest == objects)
    })?;
    let mut change = offer.change();
    let left = fill(subject, offer, &mut change, &|_, _| false);
    change.carries.push(Placed {
        field: field.field[..1].to_vec(),
        at: Vec::new(),
    });
    change.sets = Some(Json::Null);
    left.iter().all(|slot| !slot.is_required).then_some(change)
}

fn verb<'o>(offer: &'o Offer) -> Option<&'o str> {
    let verbs = [&ALTERS, &ASSIGNS, &MOVES, &RENAMES, &RESIZES, &UPGRADES];
    let mut ends = offer.words.first().into_iter().chain(offer.words.last());
    let verb = ends.find(|word| verbs.iter().any(|verbs| verbs.is(word)));
    verb.map(String::as_str)
}

pub fn is_harmless(offer: &Offer) -> bool {
    offer.operation.method != Method::Delete
        && !offer.wipes()
        && !offer.words.iter().any(|word| ADDS_OR_REMOVES.is(word))
}

/// Whether the verb alone says that this is what it changes.
fn acts_on(verb: &str, field: &Field) -> bool {
    RENAMES.is(verb) && CALLED_BY.ends(&field.word)
        || MOVES.is(verb) && is_location(field)
        || RESIZES.is(verb) && SIZE.occurs_in(&field.word)
        || UPGRADES.is(verb) && VERSION_OR_TIER.occurs_in(&field.word)
}

fn is_location(field: &Field) -> bool {
    let words = words(&field.word);
    let noun = words
        .iter()
        .rfind(|word| !ID.is(word) && !CALLED_BY.is(word));
    noun.is_some_and(|noun| LOCATION.is(noun))
}

/// What a call most likely takes only to say which object is meant.
fn is_bystander(field: &Field) -> bool {
    ID.is(&field.word) || CALLED_BY.is(&field.word) || is_location(field)
}

/// A scalar, or a collection of them.
fn is_plain(field: &Field) -> bool {
    field.children.is_empty() && *field.r#type.innermost() != Type::Json && !ID.is(&field.word)
}

/// `labels` for `.../labels`, `plan_slug` for `.../plan`, and `config` for `.../tune`.
fn is_named_for(offer: &Offer, field: &Field) -> bool {
    let own = words(&field.word);
    let is_settings = |words: &[String]| matches!(words, [only] if SETTINGS.is(only));
    own == offer.words
        || field.is_input() && own.starts_with(&offer.words) && own.len() == offer.words.len() + 1
        || field.r#type.is_object() && is_settings(&own) && is_settings(&offer.words)
}

/// `PUT .../firewall` with `{rules}` alone. A scalar's name could well mean something else there.
fn is_all_it_takes<'d>(subject: &Subject<'_, 'd>, offer: &Offer<'d>, field: &Field<'d>) -> bool {
    let is_it = |slot| by_name(subject.inference.api, field, slot).is_some();
    offer.operation.method == Method::Put
        && is_only_in_create(field)
        && (!field.children.is_empty() || field.r#type.element().is_some())
        && matches!(&offer.slots[..], [only] if is_it(only))
}

/// For a field that the call is named for: the body is its value, or has one value to speak of.
fn whole_or_sole<'d>(
    subject: &Subject<'_, 'd>,
    offer: &Offer<'d>,
    field: &Field<'d>,
) -> Option<Placed> {
    let api = subject.inference.api;
    if offer
        .slots
        .iter()
        .any(|slot| by_name(api, field, slot).is_some())
    {
        return None;
    }
    let is_exact = words(&field.word).ends_with(&offer.words[offer.words.len() - 1..]);
    let body = offer
        .body
        .as_ref()
        .filter(|body| !matches!(body.form, Form::Any));
    if field.r#type.is_object() && body.is_some_and(|body| fits(api, field, body)) {
        return Some(placed(field, &[]));
    }
    let value = offer.value().filter(|_| is_exact)?;
    holding(api, field, &value)
}

/// Gives the call's properties their fields and constants, and returns those that are left.
pub fn fill<'o, 'd>(
    subject: &Subject<'_, 'd>,
    offer: &'o Offer<'d>,
    change: &mut Change<'d>,
    is_carried: &dyn Fn(&Field, &Slot) -> bool,
) -> Vec<&'o Slot<'d>> {
    let mut left = Vec::new();
    let is_replacing = offer.operation.method == Method::Put && offer.read.is_some();
    for slot in &offer.slots {
        let has_it = |placed: &Placed| {
            let mut fields = subject
                .fields
                .iter()
                .filter(|field| field.name == placed.field[0]);
            placed.at.starts_with(&slot.at)
                || placed.at.is_empty()
                    && fields.any(|field| has_child(&field.children, &slot.at[0]))
        };
        if change.carries.iter().any(has_it) {
            continue;
        }
        let is_new = |field: &Field| {
            let carried = change.carries.iter().map(|placed| &placed.field[0]);
            !carried
                .chain(&subject.settled)
                .any(|name| *name == field.name)
        };
        match (field_for(subject, offer, slot), &slot.schema.choices[..]) {
            (_, [only]) if slot.is_required => {
                change.constants.push((slot.at.clone(), only.clone()))
            }
            (Some((field, place)), _) if is_new(field) && is_carried(field, slot) => {
                change.carries.push(place);
            }
            (Some((field, place)), _) if slot.is_required || is_replacing || is_location(field) => {
                change.sends.push(place);
            }
            _ => match slot.schema.default.filter(|_| slot.is_required) {
                Some(default) => change.constants.push((slot.at.clone(), default.clone())),
                None => left.push(slot),
            },
        }
    }
    // Beside `new_name`, a `name` would have to be the old one.
    let is_twice = |sent: &Placed| {
        change
            .carries
            .iter()
            .any(|placed| placed.field[0] == sent.field[0])
    };
    if change.sends.iter().any(is_twice) {
        change.carries.clear();
    }
    left
}

/// The field of the slot's name, or the one that the call's name completes that to: `disk_size`
/// for the `size` of `resize-disk`, and `server_type` for a server's `type`.
fn field_for<'a, 'd>(
    subject: &Subject<'a, 'd>,
    offer: &Offer<'d>,
    slot: &Slot<'d>,
) -> Option<(&'a Field<'d>, Placed)> {
    let api = subject.inference.api;
    let fields = || {
        subject
            .fields
            .iter()
            .filter(|field| field.presence().is_some())
    };
    let (own, noun) = (words(&slot.name), words(subject.noun));
    let is_completed = |field: &&Field| {
        let all = words(&field.word);
        let mut start = all
            .strip_suffix(&own[..])
            .unwrap_or_default()
            .iter()
            .peekable();
        start.peek().is_some()
            && start.all(|word| offer.words.contains(word) || noun.contains(word))
    };
    // An input comes before an output such as `plan_id` beside `plan`.
    let (inputs, outputs): (Vec<_>, Vec<_>) = fields().partition(|field| field.is_input());
    let mut named = inputs.into_iter().chain(outputs);
    let completed = || {
        let mut fields = fields().filter(is_completed);
        fields.find_map(|field| Some((field, holding(api, field, slot)?)))
    };
    (named.find_map(|field| Some((field, by_name(api, field, slot)?)))).or_else(completed)
}

/// The GET beside a write, if it alone shows the one field that the write carries.
fn read<'d>(
    subject: &Subject<'_, 'd>,
    offer: &Offer<'d>,
    carries: &[Placed],
) -> Option<(Op<'d>, Names)> {
    let (api, read) = (subject.inference.api, offer.read?);
    let [Placed { field: path, at }] = carries else {
        return None;
    };
    let field = subject
        .fields
        .iter()
        .find(|field| [field.name.clone()] == path[..])?;
    let object = envelopes::object(subject.inference, read).map(|proposal| proposal.value);
    let mut bodies = Body::response(api, read).into_iter().chain(object);
    let shown = bodies.find_map(|body| {
        let shown = at
            .iter()
            .try_fold(body, |body, name| body.property(api, name))?;
        let is_typed = !matches!(shown.schema.form, Form::Any);
        (is_typed && places::shows(api, field, &shown.schema)).then_some(shown)
    })?;
    // A list that comes in pages would be read in part.
    let is_whole = read
        .parameters
        .iter()
        .all(|parameter| !is_paging_parameter(parameter.name));
    (field.sides.read.is_none() && is_whole).then(|| (read, shown.way()))
}
