//! Calls that give a field one value by being made.

use serde_json::Value as Json;

use super::offers::{Offer, Slot};
use super::places::placed;
use super::{Change, Subject, endpoints};
use crate::base::names::words;
use crate::infer::fields::field::Field;
use crate::infer::prose::{only_idle_is_updated, sentences_of};
use crate::infer::statuses;
use crate::infer::vocabulary::{IS, SHUTDOWNS, STATE, SWITCHES, Switch, THE_VALUE, TOGGLES};
use crate::openapi::normalise::{Form, Method};
use crate::spec::{Names, Type};

/// `POST .../enable` and `.../disable` for `enabled`, or for a `status` of `active` or `inactive`.
/// Also `enable_backups` and `disable_backups`, and a PUT and a DELETE of `.../lock`.
pub fn pair_of_verbs<'d>(subject: &Subject<'_, 'd>, on: &Offer<'d>) -> Option<Vec<Change<'d>>> {
    if on.operation.method == Method::Delete {
        return None;
    }
    SWITCHES.iter().find_map(|switch| {
        let objects: Names = on
            .words
            .iter()
            .filter(|word| !switch.on.is(word))
            .cloned()
            .collect();
        let has_verb = objects.len() < on.words.len();
        let off = subject.offers.iter().find(|off| {
            let rest = off.words.iter().filter(|word| !switch.off.is(word));
            match off.operation.method {
                Method::Delete => off.operation.route.key() == on.operation.route.key(),
                _ => has_verb && off.words.len() == on.words.len() && rest.eq(&objects),
            }
        })?;
        let mut fields = subject.open_fields();
        let (field, values) = fields.find_map(|field| {
            let values = boolean(field, switch, &objects);
            Some((field, values.or_else(|| status(field, switch, &objects))?))
        })?;
        let [on_value, off_value] = values;
        let switching_off = Change {
            required_first: is_required_first(subject, off),
            ..setting(subject, off, field, off_value)?
        };
        Some(vec![setting(subject, on, field, on_value)?, switching_off])
    })
}

/// A switch with no opposite. `POST .../enable_ipv6` works one way, `POST .../enable` with
/// `{enabled}` takes the position, and `POST .../toggle` gives the other one.
pub fn one_verb<'d>(subject: &Subject<'_, 'd>, offer: &Offer<'d>) -> Option<Vec<Change<'d>>> {
    if !endpoints::is_harmless(offer) {
        return None;
    }
    let is_toggle = offer.words.iter().any(|word| TOGGLES.is(word));
    SWITCHES.iter().find_map(|switch| {
        let is_verb = |word: &String| {
            [&switch.on, &switch.off, &TOGGLES]
                .iter()
                .any(|verbs| verbs.is(word))
        };
        let (verbs, objects): (Names, Names) = offer.words.iter().cloned().partition(is_verb);
        let is_off = switch.off.is(verbs.first()?);
        let mut fields = subject.open_fields().filter(|field| field.is_input());
        let (field, values) =
            fields.find_map(|field| Some((field, boolean(field, switch, &objects)?)))?;
        // The position may be named for the field, or only for the state that it stands for.
        let says_position = |slot: &&Slot| {
            let is_as_field = values[0] == true
                && (THE_VALUE.is(&slot.name) && !is_off
                    || switch.on.is(&slot.name)
                    || switch.is_on.is(&slot.name));
            matches!(slot.schema.form, Form::Boolean) && (slot.name == field.word || is_as_field)
        };
        if let Some(slot) = offer.slots.iter().find(says_position) {
            let mut change = offer.change();
            change.carries.push(placed(field, &slot.at));
            let left = endpoints::fill(subject, offer, &mut change, &|_, _| false);
            return left
                .iter()
                .all(|slot| !slot.is_required)
                .then(|| vec![change]);
        }
        let values = match is_toggle {
            // Only a read tells which way a toggle would go.
            true => field.sides.read.as_ref().map(|_| &values[..])?,
            false => std::slice::from_ref(&values[usize::from(is_off)]),
        };
        let calls = values
            .iter()
            .map(|value| setting(subject, offer, field, value.clone()));
        calls.collect()
    })
}

/// Whether the update is described as needing the state in which this call leaves the object.
fn is_required_first(subject: &Subject, offer: &Offer) -> bool {
    let ([verb], Some(update)) = (&offer.words[..], subject.update) else {
        return false;
    };
    let mut shutdowns = SHUTDOWNS.iter().filter(|shutdown| shutdown.verb.is(verb));
    shutdowns.any(|shutdown| {
        sentences_of(update).any(|text| only_idle_is_updated(text, shutdown, subject.noun))
    })
}

fn setting<'d>(
    subject: &Subject<'_, 'd>,
    offer: &Offer<'d>,
    field: &Field<'d>,
    value: Json,
) -> Option<Change<'d>> {
    let mut change = offer.change();
    let left = endpoints::fill(subject, offer, &mut change, &|_, _| false);
    (change.carries, change.sets) = (vec![placed(field, &[])], Some(value));
    left.iter().all(|slot| !slot.is_required).then_some(change)
}

/// The values after each of the two calls, if this boolean is named for what they switch.
fn boolean(field: &Field, switch: &Switch, objects: &[String]) -> Option<[Json; 2]> {
    if field.r#type != Type::Bool || field.sides.update.is_some() {
        return None;
    }
    let all = words(&field.word);
    let says_off = all.iter().any(|word| switch.is_off.is(word));
    let says_state = says_off || all.iter().any(|word| switch.is_on.is(word));
    let is_about_state = |word: &&String| {
        [&IS, &switch.on, &switch.is_on, &switch.is_off]
            .iter()
            .any(|terms| terms.is(word))
    };
    // A bare `start` is an option of the create, and no state.
    let is_named = all.iter().filter(|word| !is_about_state(word)).eq(objects)
        && (says_state || !objects.is_empty());
    is_named.then(|| [(!says_off).into(), says_off.into()])
}

/// The same for a status that has a value for each position.
fn status(field: &Field, switch: &Switch, objects: &[String]) -> Option<[Json; 2]> {
    if field.r#type != Type::String || !STATE.is(&field.word) || !objects.is_empty() {
        return None;
    }
    let choices = || {
        field
            .sides
            .schemas()
            .flat_map(|schema| statuses::values(schema))
    };
    let [on, off] = [&switch.is_on, &switch.is_off]
        .map(|terms| choices().find(|choice| choice.as_str().is_some_and(|text| terms.is(text))));
    Some([on?.clone(), off?.clone()])
}
