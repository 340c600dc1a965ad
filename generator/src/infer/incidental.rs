//! What could be generated, and is left out unless the configuration asks for it.

use tfsmith_runtime::secret_names::Secrecy;

use super::body::Body;
use super::envelopes;
use super::family::Op;
use super::rule::{Ground, Inference, Rule, rule};
use super::secrecy::holds_secret;
use super::vocabulary::{ACCESS, ACTIVITY, MEASURES, SCOPE, secrecy_in};
use crate::base::names::{is_version, singular, snake};
use crate::openapi::normalise::{Method, Segment};

/// The main operation of a resource or a data source.
pub struct Subject<'a, 'd> {
    pub operation: Op<'d>,
    /// The same of all resources, or of all data sources.
    pub peers: &'a [Op<'d>],
    /// It is a resource, or reads the objects of one.
    pub is_managed: bool,
}

type Tests = for<'d> fn(&Inference<'d>, &Subject<'_, 'd>) -> bool;

const INCIDENTAL: &[Rule<Tests>] = &[
    rule!(
        deprecated_twin,
        "the operation is deprecated, and has another version that is not"
    ),
    rule!(
        record_of_activity,
        "the operation reads events, metrics or search results, which a configuration would not refer to"
    ),
    rule!(
        view_of_parent,
        "the operation reads another view of its parent, and no objects that have their own path"
    ),
];

/// The rule by which it is left out.
pub fn ground<'d>(inference: &Inference<'d>, subject: &Subject<'_, 'd>) -> Option<&'static Ground> {
    let found = inference.first(INCIDENTAL, |rule| rule(inference, subject).then_some(()));
    Some(found?.ground)
}

/// A deprecated `POST /v1/roles`, beside `POST /v2/roles`.
fn deprecated_twin<'d>(_: &Inference<'d>, subject: &Subject<'_, 'd>) -> bool {
    let unversioned = |operation: Op<'d>| {
        let segments = operation.route.0.iter().map(Segment::literal);
        segments.filter(|word| !word.is_some_and(is_version))
    };
    let is_successor =
        |peer: &Op<'d>| !peer.deprecated && unversioned(peer).eq(unversioned(subject.operation));
    subject.operation.deprecated && subject.peers.iter().any(is_successor)
}

/// `GET /audit_logs`, `GET /servers/{id}/actions/{action}` or `GET /metrics/cpu`.
fn record_of_activity<'d>(_: &Inference<'d>, subject: &Subject<'_, 'd>) -> bool {
    let route = &subject.operation.route;
    let mut words = route.0.iter().filter_map(Segment::literal);
    !subject.is_managed
        && subject.operation.method == Method::Get
        && (ACTIVITY.ends(&singular(&snake(route.last_literal())))
            || words.any(|word| MEASURES.ends(word)))
}

/// `GET /servers/{id}/neighbors`; but not a list above `GET /servers/{id}/disks/{disk}`, the
/// `GET /projects/{project}/regions` of a parent that holds everything, or a server's credentials.
fn view_of_parent<'d>(inference: &Inference<'d>, subject: &Subject<'_, 'd>) -> bool {
    let (read, route) = (subject.operation, &subject.operation.route);
    if subject.is_managed || route.own_parameter().is_some() {
        return false;
    }
    let above = route
        .0
        .iter()
        .rposition(|segment| segment.literal().is_none());
    let above = &route.0[..above.unwrap_or(0)];
    let Some(parent) = above.iter().rev().find_map(Segment::literal) else {
        return false;
    };
    let is_list = envelopes::list(inference, read).is_some();
    let has_items = is_list
        && inference
            .api
            .get_at(&format!("{}/{{}}", route.key()))
            .is_some();
    let is_in_scope = is_list && SCOPE.is(&singular(&snake(parent))) || is_version(parent);
    !has_items && !is_in_scope && !gives_access(inference, read, is_list)
}

/// Whether it reads what a client needs to connect to its parent: a secret, a key or a certificate.
fn gives_access<'d>(inference: &Inference<'d>, read: Op<'d>, is_list: bool) -> bool {
    let noun = singular(&snake(read.route.last_literal()));
    let object = Body::response(inference.api, read).filter(|_| !is_list);
    ACCESS.ends(&noun)
        || secrecy_in(&noun, "") >= Secrecy::Likely
        || object.is_some_and(|body| holds_secret(inference, &body.schema, false))
}
