//! Which operations can be data sources.

use crate::infer::family::Op;
use crate::infer::queries::reads_list;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::Method;

const READ: &[Rule<fn(Op) -> bool>] = &[rule!(get_of_json, "a GET that returns JSON", evident)];

const POSTED: &[Rule<for<'d> fn(&Inference<'d>, Op<'d>) -> bool>] = &[rule!(
    reads_list,
    "the operation is named for searching, and returns a list"
)];

pub fn read<'d>(inference: &Inference<'d>, operation: Op<'d>) -> Option<Proposal<Op<'d>>> {
    let by_get = inference.first(READ, |rule| rule(operation).then_some(operation));
    by_get.or_else(|| {
        inference.first(POSTED, |rule| {
            rule(inference, operation).then_some(operation)
        })
    })
}

/// Why a GET is no data source.
pub fn fault(operation: Op) -> Option<String> {
    (operation.method == Method::Get).then(|| match &operation.response {
        Some(content) => format!("the operation returns {}, not JSON", content.media),
        None => "the operation has no documented response body".into(),
    })
}

/// `GET /pets`, but not a download.
fn get_of_json(operation: Op) -> bool {
    let response = operation.response.as_ref();
    operation.method == Method::Get && response.is_some_and(|content| content.encoding.is_some())
}
