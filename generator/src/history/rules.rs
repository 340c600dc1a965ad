//! Whether one set of validators lets through all that another does.

use std::cmp::Ordering;

use crate::spec::Validator::{self, *};
use crate::spec::compare_numbers;

/// The rules of `new` that may refuse a value which `old` let through. `added` names the attributes
/// that no configuration has set yet.
pub fn stricter<'a>(old: &[Validator], new: &'a [Validator], added: &[&str]) -> Vec<&'a Validator> {
    let holds = |rule: &Validator| match rule {
        Each(rules) => {
            let earlier = old.iter().flat_map(|rule| match rule {
                Each(rules) => rules.as_slice(),
                _ => &[],
            });
            stricter(&earlier.cloned().collect::<Vec<_>>(), rules, added).is_empty()
        }
        AtMostOneOf(names) if settable(names, added).count() < 2 => true,
        _ => old.iter().any(|earlier| implies(earlier, rule, added)),
    };
    new.iter().filter(|rule| !holds(rule)).collect()
}

fn settable<'a>(names: &'a [String], added: &[&str]) -> impl Iterator<Item = &'a String> {
    names.iter().filter(|name| !added.contains(&name.as_str()))
}

fn implies(old: &Validator, new: &Validator, added: &[&str]) -> bool {
    let within = |some: &[String], all: &[String]| some.iter().all(|one| all.contains(one));
    let at_most_one = |old: &[String], new| settable(new, added).all(|name| old.contains(name));
    let is = |a: &str, b: &str, test: fn(Ordering) -> bool| compare_numbers(a, b).is_some_and(test);
    match (old, new) {
        _ if old == new => true,
        (OneOf(choices), _) => choices.iter().all(|choice| allows(new, choice)),
        (AtLeast(a) | Above(a), AtLeast(b)) | (Above(a), Above(b)) => is(a, b, Ordering::is_ge),
        (AtMost(a) | Below(a), AtMost(b)) | (Below(a), Below(b)) => is(a, b, Ordering::is_le),
        (AtLeast(a), Above(b)) => is(a, b, Ordering::is_gt),
        (AtMost(a), Below(b)) => is(a, b, Ordering::is_lt),
        (MinLength(a), MinLength(b)) => a >= b,
        (MaxLength(a), MaxLength(b)) => a <= b,
        (ExactlyOneOf(a), ExactlyOneOf(b)) => within(a, b) && at_most_one(a, b),
        (ExactlyOneOf(a) | AtLeastOneOf(a), AtLeastOneOf(b)) => within(a, b),
        (ExactlyOneOf(a) | AtMostOneOf(a), AtMostOneOf(b)) => at_most_one(a, b),
        (AllOrNoneOf(a), AllOrNoneOf(b)) => within(b, a),
        _ => false,
    }
}

fn allows(rule: &Validator, choice: &str) -> bool {
    let (length, number) = (choice.chars().count() as u64, choice.to_owned());
    match rule {
        OneOf(choices) => choices.iter().any(|other| other == choice),
        MinLength(least) => length >= *least,
        MaxLength(most) => length <= *most,
        AtLeast(_) | Above(_) => implies(&AtLeast(number), rule, &[]),
        AtMost(_) | Below(_) => implies(&AtMost(number), rule, &[]),
        _ => false,
    }
}

/// What a rule asks for, to follow "needs".
pub fn describe(rule: &Validator) -> String {
    let list = |names: &[String]| format!("`{}`", names.join("`, `"));
    match rule {
        OneOf(choices) => format!("one of {}", list(choices)),
        AtLeast(limit) => format!("at least {limit}"),
        AtMost(limit) => format!("at most {limit}"),
        Above(limit) => format!("more than {limit}"),
        Below(limit) => format!("less than {limit}"),
        MinLength(length) => format!("a length of at least {length}"),
        MaxLength(length) => format!("a length of at most {length}"),
        Pattern(pattern) => format!("a match for `{pattern}`"),
        ExactlyOneOf(names) => format!("exactly one of {}", list(names)),
        AtLeastOneOf(names) => format!("at least one of {}", list(names)),
        AtMostOneOf(names) => format!("at most one of {}", list(names)),
        AllOrNoneOf(names) => format!("all or none of {}", list(names)),
        Each(rules) => {
            let parts: Vec<_> = rules.iter().map(describe).collect();
            format!("in each element {}", parts.join(" and "))
        }
    }
}
