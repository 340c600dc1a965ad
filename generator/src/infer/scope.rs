//! The parameters that say whose objects are meant, all through an API.

use std::collections::BTreeSet;

use super::parameters::fill::{in_path, name_of};
use super::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::{Api, Method};

const SHARED: &[Rule<fn(&Api) -> Vec<String>>] = &[rule!(
    in_every_path,
    "every path has this parameter, so it is set once in the provider block"
)];

/// The attributes that a provider setting should stand in for.
pub fn settings(inference: &Inference) -> Option<Proposal<Vec<String>>> {
    inference.first(SHARED, |rule| {
        Some(rule(inference.api)).filter(|names| !names.is_empty())
    })
}

/// `{account}` in `/accounts/{account}/pets` and `/accounts/{account}/shops`. With one collection
/// under it, it is only that collection's parent.
fn in_every_path(api: &Api) -> Vec<String> {
    let Some(longest) = api
        .operations
        .iter()
        .max_by_key(|operation| operation.route.0.len())
    else {
        return Vec::new();
    };
    let shared = in_path(longest).filter(|parameter| {
        let Some(position) = longest.route.position(parameter.name) else {
            return false;
        };
        let mut collections = BTreeSet::new();
        let is_everywhere = api.operations.iter().all(|other| {
            let Some(at) = other.route.position(parameter.name) else {
                // `/accounts` itself cannot have it. If users create accounts, each is only a parent.
                return other.route.0.len() <= position
                    && longest.path.starts_with(other.path)
                    && other.method != Method::Post;
            };
            collections.extend(
                other.route.0[at + 1..]
                    .iter()
                    .find_map(|segment| segment.literal()),
            );
            at == position
        });
        is_everywhere && collections.len() > 1
    });
    shared
        .map(|parameter| name_of(longest, parameter))
        .collect()
}
