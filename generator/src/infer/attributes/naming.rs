//! An attribute's name, where its field's will not do.

use std::collections::HashSet;

use crate::base::names::{self, Taken};
use crate::infer::fields::field::Field;
use crate::infer::rule::{Inference, Proposal, Rule, rule};

struct Naming<'a> {
    name: &'a str,
    thing: &'a str,
    reserved: &'a [&'a str],
    siblings: &'a HashSet<&'a str>,
}

const NAME: &[Rule<fn(&Naming) -> Option<String>>] = &[rule!(
    reserved_by_terraform,
    "Terraform reserves the property's own name",
    evident
)];

pub fn propose(
    inference: &Inference,
    field: &Field,
    thing: &str,
    reserved: &[&str],
    siblings: &HashSet<&str>,
) -> Option<Proposal<String>> {
    let naming = Naming {
        name: &field.name,
        thing,
        reserved,
        siblings,
    };
    inference.first(NAME, |rule| rule(&naming))
}

/// `count` on a pool is `pool_count`.
fn reserved_by_terraform(naming: &Naming) -> Option<String> {
    naming.reserved.contains(&naming.name).then(|| {
        let mut taken: Taken = naming.siblings.iter().copied().collect();
        taken.claim(&names::unreserved(
            naming.name,
            naming.thing,
            naming.reserved,
        ))
    })
}
