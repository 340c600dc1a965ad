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
            collect(lock, &resource.attributes, field, 0, &mut verdicts);
        }
    }
    !verdicts.is_empty() && verdicts.iter().all(|is_hidden| *is_hidden)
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
