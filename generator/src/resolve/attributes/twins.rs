//! Gives each secret argument `NAME_wo`, which is never stored, and `NAME_wo_version`.

use std::collections::HashSet;

use crate::spec::{Attribute, Flag, Mode, Resource, Source, Type, Validator};

pub fn add(resource: &mut Resource) {
    // A later read or delete needs these, and would find nothing in state.
    let mut needed: Vec<_> = resource
        .import_id
        .iter()
        .filter_map(|names| names.last())
        .cloned()
        .collect();
    for operation in resource.operations_mut() {
        needed.extend(operation.sends.iter().cloned());
        needed.extend(operation.parameters.iter().filter_map(
            |parameter| match &parameter.source {
                Source::Attribute(names) => names.last().cloned(),
                _ => None,
            },
        ));
    }
    within(&mut resource.attributes, &mut resource.rules, &needed);
}

fn within(attributes: &mut Vec<Attribute>, rules: &mut Vec<Validator>, needed: &[String]) {
    let taken: HashSet<_> = attributes
        .iter()
        .map(|attribute| attribute.name.clone())
        .collect();
    for index in (0..attributes.len()).rev() {
        let [twin, version] = attributes[index].twin_names();
        let is_free = !taken.contains(&twin) && !taken.contains(&version);
        let secret = &mut attributes[index];
        // The protocol allows no write-only value in a set.
        if secret.mode == Mode::Computed || matches!(secret.r#type, Type::Set(_)) {
            continue;
        }
        if secret.r#type.innermost().is_object() {
            nested(secret, needed);
            continue;
        }
        if !secret.has(Flag::Sensitive) {
            continue;
        }
        let is_in_group = rules.iter().any(
            |rule| matches!(rule, Validator::AllOrNoneOf(names) if names.contains(&secret.name)),
        );
        if !is_free || is_in_group || needed.contains(&secret.name) {
            continue;
        }
        for names in rules
            .iter_mut()
            .flat_map(Validator::names_mut)
            .filter(|names| names.contains(&secret.name))
        {
            names.push(twin.clone());
        }
        let rule = if secret.mode == Mode::Required {
            Validator::ExactlyOneOf
        } else {
            Validator::AtMostOneOf
        };
        rules.splice(
            ..0,
            [
                rule(vec![secret.name.clone(), twin.clone()]),
                Validator::AtMostOneOf(vec![secret.name.clone(), version.clone()]),
            ],
        );
        // Their wire names are never sent, but tell a rename from a removal.
        let renamed = |suffix| secret.wire.as_ref().map(|wire| format!("{wire}_{suffix}"));
        let twins = [
            Attribute {
                flags: [Flag::WriteOnly, Flag::Sensitive]
                    .into_iter()
                    .chain(secret.flags.get(&Flag::TakesText).copied())
                    .collect(),
                wire: renamed("wo"),
                validators: secret.validators.clone(),
                description: format!(
                    "The same as `{}`, but never stored in a plan or in state.",
                    secret.name
                ),
                ..Attribute::new(&twin, secret.r#type.clone(), Mode::Optional)
            },
            Attribute {
                flags: [Flag::Local]
                    .into_iter()
                    .chain(secret.flags.get(&Flag::ForcesReplacement).copied())
                    .collect(),
                wire: renamed("wo_version"),
                description: format!("Change this number to send `{twin}` again."),
                ..Attribute::new(&version, Type::Integer, Mode::Optional)
            },
        ];
        secret.mode = Mode::Optional;
        secret.flags.insert(Flag::HasTwins);
        attributes.splice(index + 1..index + 1, twins);
    }
}

fn nested(parent: &mut Attribute, needed: &[String]) {
    let needed = [needed, &parent.keyed_by].concat();
    let Attribute {
        r#type, validators, ..
    } = parent;
    match r#type {
        Type::Object(children) => within(children, validators, &needed),
        Type::List(element) | Type::Map(element) => {
            let Type::Object(children) = &mut **element else {
                return;
            };
            let mut rules = match validators.pop_if(|rule| matches!(rule, Validator::Each(_))) {
                Some(Validator::Each(rules)) => rules,
                _ => Vec::new(),
            };
            within(children, &mut rules, &needed);
            validators.extend((!rules.is_empty()).then_some(Validator::Each(rules)));
        }
        _ => {}
    }
}
