use std::collections::BTreeSet;

use crate::support::sources;

pub fn rules() -> Vec<String> {
    let mut names = Vec::new();
    for (_, text) in sources("src/infer")
        .iter()
        .filter(|(name, _)| !name.ends_with("/rule.rs"))
    {
        for entry in text.split("rule!(").skip(1) {
            let head = entry.split(',').next().unwrap();
            names.push(head.split_whitespace().last().unwrap().to_owned());
        }
    }
    names
}

#[test]
fn every_rule_has_an_example_and_a_near_miss() {
    let mut tested = BTreeSet::new();
    for (_, text) in sources("tests/rules") {
        let tests = text
            .split("Rule(\"")
            .skip(1)
            .filter(|test| test.contains(".near_miss"));
        tested.extend(tests.map(|test| test.split('"').next().unwrap().to_owned()));
    }
    let rules = rules();
    assert!(rules.len() > 100);
    let untested: Vec<_> = rules
        .iter()
        .filter(|name| !tested.contains(*name))
        .collect();
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn no_two_rules_have_one_name() {
    let mut seen = BTreeSet::new();
    let repeated: Vec<_> = rules()
        .into_iter()
        .filter(|name| !seen.insert(name.clone()))
        .collect();
    assert!(repeated.is_empty(), "{repeated:?}");
}
