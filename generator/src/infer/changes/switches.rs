//! Calls that give a field one value by being made.

use serde_json::Value as Json;

use super::offers::{Offer, words};
use super::places::placed;
use super::{Change, Subject, endpoints};
use crate::infer::fields::field::Field;
use crate::infer::statuses;
use crate::infer::vocabulary::{IS, STATE, SWITCHES, Switch};
use crate::openapi::normalise::Method;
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
        let calls = [on, off].into_iter().zip(values);
        calls
            .map(|(offer, value)| setting(subject, offer, field, value))
            .collect()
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
