//! What a published resource hides stays hidden, unless a line says otherwise.
//!
//! Terraform keeps in state which values are sensitive, so showing one would plan an update of
//! every object, even after `--adopt`.

use crate::history::Lock;
use crate::infer::fields::field::Field;
use crate::resolve::resolver::notes::Resolver;
use crate::spec::{Attribute, Flag};

/// The field is sought by its name in the API alone, since adopting may move it or rename its resource.
pub fn was_hidden(resolver: &Resolver, field: &Field) -> bool {
    let lock = resolver.inputs.facts.lock;
    let mut verdicts = Vec::new();
    for (name, resource) in &lock.resources {
        if name == resolver.name || !lock.resources.contains_key(resolver.name) {
            if resolver.baseline.is_none()
                && was_hidden_in_wrapper(lock, &resource.attributes, field)
            {
                return true;
            }
            collect(lock, &resource.attributes, field, 0, &mut verdicts);
        }
    }
    !verdicts.is_empty() && verdicts.iter().all(|is_hidden| *is_hidden)
}

/// Adopting may merge `spec.seed` with the `seed` beside it, and then one secret among them is enough.
fn was_hidden_in_wrapper(lock: &Lock, published: &[Attribute], field: &Field) -> bool {
    let is_wrapper = |object: &&Attribute| {
        let partial = [Flag::NotInCreate, Flag::NotInUpdate, Flag::Unread];
        object.r#type.is_object() && partial.iter().any(|flag| object.has(*flag))
    };
    let wrappers = published.iter().filter(is_wrapper);
    let mut parts = wrappers.flat_map(|wrapper| lock.attributes_of(&wrapper.r#type));
    field.presence().is_some_and(|presence| presence.is_at_top)
        && parts.any(|part| part.wire_name() == field.wire && part.has(Flag::Sensitive))
}

/// Deeper than any attribute, but a bound for a lock whose shapes contain themselves.
const DEEPEST: usize = 24;

fn collect(lock: &Lock, all: &[Attribute], field: &Field, depth: usize, verdicts: &mut Vec<bool>) {
    for attribute in all.iter().filter(|_| depth < DEEPEST) {
        if attribute.wire_name() == field.wire {
            verdicts.push(attribute.has(Flag::Sensitive));
        }
        let children = lock.attributes_of(&attribute.r#type);
        collect(lock, children, field, depth + 1, verdicts);
    }
}
