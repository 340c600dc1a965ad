//! One configuration for each thing that a provider has.

use serde_json::json;

use super::{PageKind, Texts};
use crate::base::problem::Result;
use crate::output::emit::templates;
use crate::output::sample::{Example, Examples, Sampler, hcl};
use crate::spec::Spec;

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
        PageKind::Provider.example_path(""),
        templates::render("provider.tf", &facts)?,
    )]);

    let examples = Examples::new(spec);
    let mut blocks = Vec::new();
    for Example {
        resource, members, ..
    } in &examples.all
    {
        blocks.push((
            PageKind::Resource,
            "resource",
            &resource.name,
            members.clone(),
        ));
        // A query's file cannot refer to resources.
        blocks.extend(resource.list.as_ref().map(|list| {
            let members = Sampler::new(spec, &resource.name, 0).object(&list.arguments, &[], &[]);
            (PageKind::ListResource, "list", &resource.name, members)
        }));
    }
    blocks.extend(spec.data_sources.iter().map(|s| {
        let members = examples.of_call(&s.name, &s.attributes, &s.rules(), s.read.as_ref());
        (PageKind::DataSource, "data", &s.name, members)
    }));
    blocks.extend(spec.ephemeral_resources.iter().map(|e| {
        let members = examples.of_call(&e.name, &e.attributes, &e.rules, Some(&e.open));
        (PageKind::EphemeralResource, "ephemeral", &e.name, members)
    }));
    blocks.extend(spec.actions.iter().map(|a| {
        let members = examples.of_call(&a.name, &a.attributes, &a.rules, Some(&a.invoke));
        (PageKind::Action, "action", &a.name, members)
    }));
    for (kind, block, name, members) in blocks {
        let type_name = format!("{}_{name}", provider.name);
        let is_wrapped = matches!(kind, PageKind::Action | PageKind::ListResource);
        let facts = json!({
            "block": block,
            "type_name": type_name,
            "provider": provider.name,
            "body": hcl::body(&members, 1 + usize::from(is_wrapped)),
            "is_wrapped": is_wrapped,
        });
        let text = templates::render("example.tf", &facts)?;
        files.insert(kind.example_path(&type_name), text);
    }
    Ok(files)
}
