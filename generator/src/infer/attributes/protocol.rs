//! Properties that are about a request and not about its object, so that the provider supplies them.

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::RANDOM_UUID;

use crate::infer::fields::field::Field;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{
    DEDUPLICATES, ENTITY_TAG, IDEMPOTENCY_KEY, LOCKING, REQUEST_ID, REVISION,
};
use crate::spec::Type;

const CONSTANT: &[Rule<fn(&Field) -> Option<Json>>] = &[rule!(
    idempotency_key_in_body,
    "the property is an idempotency key, so each request gets a random one"
)];

/// What is sent for a top-level property, in place of an argument.
pub fn constant(inference: &Inference, field: &Field) -> Option<Proposal<Json>> {
    inference.first(CONSTANT, |rule| rule(field))
}

/// An id that only traces a request would not make it safe to repeat.
pub fn is_idempotency_key(name: &str, description: &str) -> bool {
    IDEMPOTENCY_KEY.is(name) || REQUEST_ID.is(name) && DEDUPLICATES.occurs_in(description)
}

/// Whether an update takes this property of the read only to see that nothing came between them.
pub fn is_revision(field: &Field) -> bool {
    let (Some(presence), Some(updated)) = (field.presence(), &field.sides.update) else {
        return false;
    };
    let is_only_quoted = presence.around.create && field.sides.create.is_none();
    let is_said = REVISION.ends(&field.word) && LOCKING.occurs_in(updated.description);
    presence.is_at_top
        && field.sides.read.is_some()
        && field.r#type.can_be_key()
        && !presence.is_required
        && (ENTITY_TAG.is(&field.word) || is_only_quoted && is_said)
}

/// `request_id`, "A unique identifier, for idempotence", which no read shows.
fn idempotency_key_in_body(field: &Field) -> Option<Json> {
    let is_key = is_idempotency_key(&field.word, field.request()?.description);
    (is_key && field.r#type == Type::String && field.sides.read.is_none())
        .then(|| RANDOM_UUID.into())
}
