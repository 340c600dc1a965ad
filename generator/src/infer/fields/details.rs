//! What a response holds under an argument's name, where the argument cannot hold it.

use super::field::Field;
use crate::infer::attributes::case::Case;
use crate::infer::attributes::reading::READABLE;
use crate::infer::rule::{Dialect, Inference, Proposal, Rule, rule};
use crate::openapi::normalise::Form;

const DETAILS: &[Rule<fn(&Case) -> bool>] = &[rule!(
    more_than_argument,
    "responses have a larger object under the argument's name than the argument can hold"
)];

/// The rule by which an argument has an output `NAME_details` beside it.
pub fn propose<'d>(inference: &Inference<'d>, field: &Field<'d>) -> Option<Proposal<()>> {
    let is_open = inference.dialect == Dialect::Tfsmith && field.is_input();
    let case = is_open.then(|| Case::new(inference, field))?;
    inference.first(DETAILS, |rule| rule(&case).then_some(()))
}

/// `ipv4: 7` in the request, and `ipv4: {id: 7, ip}` in the response; but not `ipv4: {id: 7}`.
fn more_than_argument(case: &Case) -> bool {
    let shown = case
        .field
        .levels()
        .last()
        .and_then(|sides| sides.response());
    shown.is_some_and(|shown| match case.field.reference {
        Some(_) => case.inference.api.all_properties(shown).len() > 1,
        None => matches!(shown.form, Form::Object(_) | Form::Array(_)) && case.denies(READABLE),
    })
}
