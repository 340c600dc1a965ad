//! What an action's answer holds that must not be shown.

use std::collections::BTreeSet;

use super::attributes::case::Case;
use super::attributes::secrets::SENSITIVE;
use super::body::Body;
use super::family::Op;
use super::fields::field::Field;
use super::objects;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{CREDENTIAL, SECRET, SHOWN_ONCE};

type Hides = for<'d> fn(&Inference<'d>, &str, Op<'d>) -> BTreeSet<String>;

const SECRETS: &[Rule<Hides>] = &[
    rule!(
        issues_a_secret,
        "the operation is named for a secret, so any generically named value in its response may be one"
    ),
    rule!(
        sensitive_in_answer,
        "these properties of the response would be sensitive as attributes"
    ),
];

/// `name` is the action's.
pub fn secrets<'d>(
    inference: &Inference<'d>,
    name: &str,
    invoke: Op<'d>,
) -> Option<Proposal<Vec<String>>> {
    inference.first(SECRETS, |rule| {
        Some(Vec::from_iter(rule(inference, name, invoke))).filter(|names| !names.is_empty())
    })
}

/// `POST /keys/{id}/rotate`, which may answer `{value}`.
fn issues_a_secret<'d>(inference: &Inference<'d>, name: &str, invoke: Op<'d>) -> BTreeSet<String> {
    if !CREDENTIAL.occurs_in(name) && !SECRET.occurs_in(name) {
        return BTreeSet::new();
    }
    let mut names = sensitive_in_answer(inference, name, invoke);
    names.extend(SHOWN_ONCE.iter().map(str::to_owned));
    names
}

/// `POST /servers/{id}/rebuild`, which answers `{root_password}`.
fn sensitive_in_answer<'d>(
    inference: &Inference<'d>,
    name: &str,
    invoke: Op<'d>,
) -> BTreeSet<String> {
    let body = Body::response(inference.api, invoke).unwrap_or_default();
    let object = objects::of_data_source(inference, name, &body).object;
    let (mut names, mut left) = (BTreeSet::new(), Vec::<&Field>::from_iter(&object.fields));
    while let Some(field) = left.pop() {
        match Case::new(inference, field).affirms(SENSITIVE) {
            true => _ = names.insert(field.wire.clone()),
            false => left.extend(&field.children),
        }
    }
    names
}
