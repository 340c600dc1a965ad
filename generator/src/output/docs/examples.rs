//! One configuration for each thing that a provider has.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Texts, example_path};
use crate::base::problem::Result;
use crate::output::emit::templates;
use crate::output::sample::{Examples, hcl};
use crate::spec::{Section, Spec};

/// The blocks that require and configure the provider.
pub fn provider_example(spec: &Spec) -> Result<String> {
    let provider = &spec.provider;
    let variables = provider.settings.iter().filter(|setting| {
        ["endpoint", "token", "api_key", "username", "password"].contains(&&*setting.role)
    });
    let variables: Vec<_> = variables
        .map(|setting| provider.variable(&setting.role))
        .collect();
    let facts = json!({ "name": provider.name, "address": hcl::quoted(&provider.address), "variables": variables });
    Ok(templates::render("provider.tf", &facts)?)
}

pub fn all(spec: &Spec) -> Result<Texts> {
    let provider = &spec.provider;
    let mut files = Texts::from([(example_path(Section::Provider, ""), provider_example(spec)?)]);

    let examples = Examples::new(spec);
    let mut variables = BTreeMap::<String, bool>::new();
    // `things` starts with the resources, in their order.
    for (position, thing) in spec.things().enumerate() {
        let (kind, name) = (thing.section, thing.name);
        let (block, (members, used)) = match kind {
            Section::Resources => ("resource", examples.written(position)),
            Section::Lists => ("list", examples.of_call(&thing)),
            Section::DataSources => ("data", examples.of_call(&thing)),
            Section::Ephemeral => ("ephemeral", examples.of_call(&thing)),
            _ => ("action", examples.of_call(&thing)),
        };
        for variable in used {
            *variables.entry(variable.name).or_default() |= variable.is_secret;
        }
        let type_name = format!("{}_{name}", provider.name);
        let is_wrapped = matches!(kind, Section::Actions | Section::Lists);
        let facts = json!({
            "block": block,
            "type_name": type_name,
            "provider": provider.name,
            "body": hcl::body(&members, 1 + usize::from(is_wrapped)),
            "is_wrapped": is_wrapped,
        });
        let text = templates::render("example.tf", &facts)?;
        files.insert(example_path(kind, &type_name), text);
    }
    if !variables.is_empty() {
        let facts = json!({ "variables": Vec::from_iter(variables) });
        files.insert(
            "examples/variables.tf".into(),
            templates::render("variables.tf", &facts)?,
        );
    }
    Ok(files)
}
