//! Where the API is, unless users say otherwise.

use super::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::{Api, is_whole};

const ENDPOINT: &[Rule<fn(&Api) -> Option<String>>] =
    &[rule!(first_server, keyword "servers", "the document lists this server first")];

pub fn propose(inference: &Inference) -> Option<Proposal<String>> {
    inference.first(ENDPOINT, |rule| rule(inference.api))
}

/// `servers: [{url: "https://api.example.com/v1"}]`, but not a relative URL.
fn first_server(api: &Api) -> Option<String> {
    api.server().filter(|url| is_whole(url))
}
