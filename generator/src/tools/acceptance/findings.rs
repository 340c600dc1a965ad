//! Where the API departed from its document, and the configuration that would record it.

use serde_json::Value as Json;

use super::Step;
use super::cli::Diagnostic;
use crate::spec::{Attribute, Flag, Mode, Names, Spec, Type};

#[derive(Clone, PartialEq)]
pub struct Finding {
    /// In Terraform's names.
    pub path: Names,
    pub setting: &'static str,
    pub reason: &'static str,
}

pub fn from_warning(step: Step, warning: &Diagnostic) -> Option<Finding> {
    let place = warning
        .summary
        .strip_prefix("The API did not store `")?
        .split('`')
        .next()?;
    let path = place
        .split('.')
        .map(|step| step.split('[').next().unwrap_or(step).to_owned())
        .collect();
    let (setting, reason) = match step {
        Step::Create => (
            "readable: false",
            "the API ignores it, or shows something else in its place",
        ),
        _ => ("forces_replacement: true", "an update does not change it"),
    };
    Some(Finding {
        path,
        setting,
        reason,
    })
}

/// Compares what an import read with what the configuration says.
pub fn from_import(
    spec: &Spec,
    attributes: &[Attribute],
    parent: &[String],
    read: &Json,
    planned: &Json,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for attribute in attributes.iter().filter(|a| {
        a.mode != Mode::Computed
            && ![
                Flag::Variant,
                Flag::Parameter,
                Flag::Unread,
                Flag::Opaque,
                Flag::Local,
            ]
            .iter()
            .any(|flag| a.has(*flag))
    }) {
        let (read, planned, path) = (
            &read[&attribute.name],
            &planned[&attribute.name],
            [parent, std::slice::from_ref(&attribute.name)].concat(),
        );
        let sorted = |list: &Json| {
            let mut items: Vec<_> = list
                .as_array()?
                .iter()
                .map(|item| {
                    if item.is_object() {
                        item["name"].to_string()
                    } else {
                        item.to_string()
                    }
                })
                .collect();
            items.sort();
            Some(items)
        };
        let core = |text: &Json| {
            text.as_str().map(|text| {
                text.trim_matches(|c: char| c.is_whitespace() || c.is_ascii_punctuation())
                    .to_lowercase()
            })
        };
        let is_masked = read.as_str().is_some_and(|text| {
            ["***", "•••", "xxxx", "redacted"]
                .iter()
                .any(|mark| text.to_lowercase().contains(mark))
        });
        let is_empty = |json: &Json| {
            json.is_null() || ["\"\"", "[]", "{}", "0", "false"].contains(&&*json.to_string())
        };
        let (setting, reason) = match &attribute.r#type {
            _ if is_empty(planned) || read == planned => continue,
            _ if read.is_null() || read == "" || is_masked => {
                ("readable: false", "it is never returned")
            }
            of if of.is_object() => {
                findings.extend(from_import(
                    spec,
                    spec.attributes_of(of),
                    &path,
                    read,
                    planned,
                ));
                continue;
            }
            Type::List(element)
                if sorted(read) == sorted(planned)
                    && (!element.is_object() || read[0]["name"] != planned[0]["name"]) =>
            {
                ("unordered: true", "it comes back in another order")
            }
            Type::String if core(read) == core(planned) => {
                ("equivalence: spelling", "it comes back respelled")
            }
            Type::String | Type::Bool | Type::Integer => {
                ("readable: false", "something else comes back in its place")
            }
            _ => continue,
        };
        findings.push(Finding {
            path,
            setting,
            reason,
        });
    }
    findings
}

/// The attributes that a planned change would alter. Their values are left out, as they may be secret.
pub fn summary(change: &Json) -> String {
    let after = change["after"].as_object().into_iter().flatten();
    let changed: Vec<_> = after
        .filter(|(name, value)| change["before"][*name] != **value)
        .map(|(name, _)| format!("`{name}`"))
        .collect();
    if change["before"].is_null() {
        "it would be created again.".into()
    } else {
        format!("it would change {}.", changed.join(", "))
    }
}
