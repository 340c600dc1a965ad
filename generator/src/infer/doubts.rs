//! Signs in the document that a guess about a resource could destroy or hide something.

use super::body::Body;
use super::family::{Family, Op};
use super::operations::intent::says;
use super::prose::{sentences_of, tells_of_erasing};
use super::vocabulary::{CREATES, JOINING, NO_MERE_CHANGE, SHIFTS, SWITCHED_ON, WIPES};
use crate::base::names::{singular, snake};
use crate::base::words::{Words, is_same_name};
use crate::openapi::normalise::Segment::{Literal, Parameter};
use crate::openapi::normalise::{Api, Method};

/// The operations on the item's path, and those on paths below it that name no other object.
pub fn around_item<'d>(api: &'d Api<'d>, family: &Family<'d>) -> Vec<Op<'d>> {
    let Some(item) = family.item() else {
        return Vec::new();
    };
    let (own, count) = (&item.route.0, item.route.parameter_count());
    let is_around = |other: &Op<'d>| {
        let mut pairs = own.iter().zip(&other.route.0);
        (own.len()..=own.len() + 2).contains(&other.route.0.len())
            && pairs.all(|(a, b)| a.literal() == b.literal())
            && other.route.parameter_count() == count
    };
    api.operations.iter().filter(is_around).collect()
}

/// A write among `others` that has this property, or `new_` and its name: `POST .../resize` for
/// `size`. One that wipes the object, only pretends, or adds to a collection below it does not count.
/// Nor does a property with one possible value, which only says what the call is.
pub fn write_that_takes<'d>(api: &Api<'d>, others: &[Op<'d>], wire: &str) -> Option<Op<'d>> {
    let renamed = format!("new_{wire}");
    let takes = |write: &Op<'d>| {
        let Some(body) = Body::request(api, write) else {
            return false;
        };
        let properties = api.all_properties(&body.schema);
        properties.iter().any(|(name, handle)| {
            (is_same_name(name, wire) || is_same_name(name, &renamed))
                && api.schema(handle).choices.len() != 1
        })
    };
    let changes = |write: &Op<'d>| match write.method {
        _ if WIPES.occurs_in(write.route.last_literal()) => false,
        _ if NO_MERE_CHANGE.occurs_in(write.route.last_literal()) => false,
        Method::Put | Method::Patch => true,
        Method::Post => {
            let is_collection = api.get_at(&format!("{}/{{}}", write.route.key())).is_some();
            !is_collection && !says(write, &CREATES)
        }
        _ => false,
    };
    others.iter().copied().filter(changes).find(takes)
}

/// Whether a write's description says that it erases data.
pub fn is_said_to_erase(write: Op) -> bool {
    sentences_of(write).any(tells_of_erasing)
}

/// A write with no body that is named for this property: `PUT .../upgrade-level` for `level`, or
/// `POST .../enable-tpm` for `tpm_enabled`.
pub fn write_named_for<'d>(others: &[Op<'d>], wire: &str) -> Option<Op<'d>> {
    let name = snake(wire);
    let subject: Vec<_> = name
        .split('_')
        .filter(|word| !SWITCHED_ON.is(word))
        .collect();
    others.iter().copied().find(|write| {
        let call = snake(write.route.last_literal());
        let words: Vec<_> = call.split('_').collect();
        matches!(write.method, Method::Put | Method::Post)
            && write.request.is_none()
            && SHIFTS.is(words[0])
            && !subject.is_empty()
            && words[1..].ends_with(&subject)
    })
}

/// The call that takes one member out of a list: `DELETE /pets/{id}/toys/{toy}` for `toys` or `toy_ids`.
pub fn removal_of_member<'d>(api: &'d Api<'d>, family: &Family<'d>, wire: &str) -> Option<Op<'d>> {
    let item = family.item()?.route.key();
    let noun = member_noun(wire);
    api.operations.iter().find(|other| {
        let route = &other.route;
        other.method == Method::Delete
            && route.own_parameter().is_some()
            && route.key_of(route.0.len().saturating_sub(2)) == item
            && singular(&snake(route.last_literal())) == noun
    })
}

/// The same from the member's side: `DELETE /toys/{toy}/pets/{id}`, or a `PUT /toys/{toy}/detach`
/// that takes a `pet`.
pub fn removal_by_member<'d>(api: &'d Api<'d>, family: &Family<'d>, wire: &str) -> Option<Op<'d>> {
    let (member, own) = (member_noun(wire), singular(&snake(family.noun())));
    let is = |word: &str, noun: &str| singular(&snake(word)) == noun;
    let takes_it = |call: Op<'d>| {
        let names = Body::request(api, call).unwrap_or_default().children(api);
        names
            .iter()
            .any(|(name, _)| member_noun(name).trim_end_matches("_id") == own)
    };
    api.operations
        .iter()
        .find(|other| match &other.route.0[..] {
            [
                ..,
                Literal(first),
                Parameter(_),
                Literal(second),
                Parameter(_),
            ] => other.method == Method::Delete && is(first, &member) && is(second, &own),
            [.., Literal(first), Parameter(_), Literal(verb)] => {
                let mut pairs = JOINING.iter();
                pairs.any(|pair| Words(pair.opposites).is(verb))
                    && is(first, &member)
                    && takes_it(other)
            }
            _ => false,
        })
}

/// `toy`, for `toys` or `toy_ids`.
fn member_noun(wire: &str) -> String {
    let name = snake(wire);
    singular(name.strip_suffix("_ids").unwrap_or(&name))
}

/// The operation with this method on the item's own path.
pub fn on_item<'d>(around: &[Op<'d>], family: &Family<'d>, method: Method) -> Option<Op<'d>> {
    let key = family.item()?.route.key();
    let mut operations = around.iter().copied();
    operations.find(|other| other.method == method && other.route.key() == key)
}
