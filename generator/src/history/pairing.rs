//! Which thing in one version is which in the next.

use super::lock::{Entries, Published};
use crate::spec::Attribute;

/// What one version has and the other lacks stands alone.
pub type Pair<A, B = A> = (Option<A>, Option<B>);

/// Tries each of `tests`, in turn, on all that earlier ones left unpaired. The pairs are in the
/// order of `new`, and what is left of `old` follows.
pub fn pair<A: Copy, B: Copy>(
    old: Vec<A>,
    new: Vec<B>,
    tests: &[&dyn Fn(A, B) -> bool],
) -> Vec<Pair<A, B>> {
    let (mut left, mut pairs): (_, Vec<_>) =
        (old, new.into_iter().map(|new| (None, Some(new))).collect());
    // The lists are mostly in one order, so what is sought is then last.
    left.reverse();
    for test in tests {
        for (partner, new) in pairs.iter_mut().filter(|(partner, _)| partner.is_none()) {
            *partner = new
                .and_then(|new| left.iter().rposition(|old| test(*old, new)))
                .map(|index| left.remove(index));
        }
    }
    pairs.extend(left.into_iter().rev().map(|old| (Some(old), None)));
    pairs
}

pub type Entry<'a> = (&'a String, &'a Published);

pub fn entries<'a>(provider: &str, old: &'a Entries, new: &'a Entries) -> Vec<Pair<Entry<'a>>> {
    let tests: [&dyn Fn(Entry<'a>, Entry<'a>) -> bool; 3] = [
        &|old, new| old.0 == new.0,
        &|old, new| new.1.moved_from.contains(&format!("{provider}_{}", old.0)),
        &|old, new| old.1.operation.is_some() && old.1.operation == new.1.operation,
    ];
    pair(old.iter().collect(), new.iter().collect(), &tests)
}

/// `identities` names the top-level attributes that address the object, old and new. One that has
/// the same place there is the same attribute, whatever it is called.
pub fn attributes<'a>(
    old: &'a [Attribute],
    new: &'a [Attribute],
    identities: &[(&String, &String)],
) -> Vec<Pair<&'a Attribute>> {
    let tests: [&dyn Fn(&'a Attribute, &'a Attribute) -> bool; 4] = [
        &|old, new| old.name == new.name && old.wire_name() == new.wire_name(),
        &|old, new| old.wire_name() == new.wire_name() || old.tag.is_some() && old.tag == new.tag,
        &|old, new| old.name == new.name,
        &|old, new| identities.contains(&(&old.name, &new.name)),
    ];
    pair(old.iter().collect(), new.iter().collect(), &tests)
}

pub fn identities<'a>(old: &'a Published, new: &'a Published) -> Vec<(&'a String, &'a String)> {
    let both = old.identity.iter().rev().zip(new.identity.iter().rev());
    both.filter_map(|(old, new)| old.first().zip(new.first()))
        .collect()
}
