//! An object's properties, with those that it only refers to.

use std::rc::Rc;

use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::{Api, Properties, Schema};

const REFERENCE: &str = "$ref";

type Finds = for<'d> fn(&Api<'d>, &Properties<'d>) -> Option<Properties<'d>>;

const REFERRED: &[Rule<Finds>] = &[rule!(
    properties_by_reference,
    "the enclosing object has a `$ref` to its properties, in place of listing them"
)];

/// The properties of an object and of all its variants together.
pub fn of<'d>(inference: &Inference<'d>, schema: &Schema<'d>) -> Rc<Properties<'d>> {
    let mut all = inference.api.all_properties(schema);
    if let Some(referred) = referred(inference, &all) {
        let all = Rc::make_mut(&mut all);
        all.shift_remove(REFERENCE);
        for (name, handle) in referred.value {
            all.entry(name).or_insert(handle);
        }
    }
    all
}

/// The rule by which an object has this property, if it does not list it.
pub fn ground<'d>(
    inference: &Inference<'d>,
    schema: &Schema<'d>,
    wire: &str,
) -> Option<Proposal<()>> {
    let listed = &schema.object()?.properties;
    let found = referred(inference, listed).filter(|proposal| proposal.value.contains_key(wire))?;
    Some(found.with(()))
}

fn referred<'d>(
    inference: &Inference<'d>,
    listed: &Properties<'d>,
) -> Option<Proposal<Properties<'d>>> {
    inference.first(REFERRED, |rule| rule(inference.api, listed))
}

/// `properties: {$ref: "#/shared/address"}`; but not a property that is named `$ref`.
fn properties_by_reference<'d>(api: &Api<'d>, listed: &Properties<'d>) -> Option<Properties<'d>> {
    Some(api.referred_properties(listed)).filter(|found| !found.is_empty())
}
