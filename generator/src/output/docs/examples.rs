//! One configuration for each thing that a provider has.

use serde_json::json;

use super::{Kind, Texts};
use crate::base::problem::Result;
use crate::output::emit::templates;
use crate::output::sample::{Sampler, hcl};
use crate::spec::{Attribute, Names, Spec, Validator};

pub fn all(spec: &Spec) -> Result<Texts> {
    let provider = &spec.provider;
    let variables = provider.settings.iter().filter(|setting| {
        ["endpoint", "token", "api_key", "username", "password"].contains(&&*setting.role)
    });
    let variables: Vec<_> = variables
        .map(|setting| crate::base::names::variable(&provider.name, &setting.attribute.name))
        .collect();
    let facts = json!({ "name": provider.name, "address": hcl::quoted(&provider.address), "variables": variables });
    let mut files = Texts::from([(
        Kind::Provider.example_path(""),
        templates::render("provider.tf", &facts)?,
    )]);

    let mut add = |kind: Kind,
                   block: &str,
                   name: &str,
                   attributes: &[Attribute],
                   rules: &[Validator],
                   identity: &[Names]|
     -> Result<()> {
        let (type_name, is_wrapped) = (
            format!("{}_{name}", provider.name),
            matches!(kind, Kind::Action | Kind::ListResource),
        );
        let body = hcl::body(
            &Sampler::new(spec, name, 0).object(attributes, rules, identity),
            1 + usize::from(is_wrapped),
        );
        let facts = json!({ "block": block, "type_name": type_name, "provider": provider.name, "body": body, "is_wrapped": is_wrapped });
        files.insert(
            kind.example_path(&type_name),
            templates::render("example.tf", &facts)?,
        );
        Ok(())
    };
    for resource in &spec.resources {
        add(
            Kind::Resource,
            "resource",
            &resource.name,
            &resource.attributes,
            &resource.rules,
            &resource.import_id,
        )?;
        resource.list.iter().try_for_each(|list| {
            add(
                Kind::ListResource,
                "list",
                &resource.name,
                &list.arguments,
                &[],
                &[],
            )
        })?;
    }
    spec.data_sources
        .iter()
        .try_for_each(|s| add(Kind::DataSource, "data", &s.name, &s.attributes, &[], &[]))?;
    spec.ephemeral_resources.iter().try_for_each(|e| {
        add(
            Kind::EphemeralResource,
            "ephemeral",
            &e.name,
            &e.attributes,
            &e.rules,
            &[],
        )
    })?;
    spec.actions.iter().try_for_each(|a| {
        add(
            Kind::Action,
            "action",
            &a.name,
            &a.attributes,
            &a.rules,
            &[],
        )
    })?;
    Ok(files)
}
