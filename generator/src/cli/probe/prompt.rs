//! What `probe` says before it sends anything.

use std::fmt::Write;

use serde_json::Value as Json;

use super::environment;

use crate::base::words::count;
use crate::spec::{Attribute, Flag, Resource, Spec, Type};
use crate::tools::probe::engine::context::Context;
use crate::tools::probe::engine::json::Arguments;
use crate::tools::probe::marker::{Marker, PREFIX};
use crate::tools::probe::plan::{self, Item, Plan};
use crate::tools::probe::values::arguments::{ArgumentMaker, Values, is_sampled};
use crate::tools::probe::values::harmless::is_descriptive;
use crate::tools::probe::values::maker::{ValueMaker, parsed};

pub fn intent(
    context: Context,
    endpoint: &str,
    spec: &Spec,
    plan: &Plan,
    is_read_only: bool,
) -> String {
    let mut text = format!("The API is at {endpoint}.\n");
    let variables = environment::sign_in_variables(&spec.provider);
    if !variables.is_empty()
        && variables
            .iter()
            .all(|name| std::env::var_os(name).is_none())
    {
        _ = writeln!(
            text,
            "The probe has no credentials. It reads them from {}.",
            variables.join(", ")
        );
    }
    if is_read_only {
        return text + "The probe will only read.\n";
    }
    let earlier = context.journal().entries().len();
    if earlier > 0 {
        _ = writeln!(
            text,
            "The probe will first remove {} that an earlier probe may have left.",
            count(earlier, "object")
        );
    }
    _ = writeln!(
        text,
        "The probe will create, change and delete objects named `{PREFIX}...`, with values like these:"
    );
    let values = ValueMaker {
        nouns: context.nouns(),
        marker: Marker::random(),
    };
    for item in &plan.items {
        describe(&mut text, context, spec, item, &values);
    }
    text + "If the API refuses a create, the probe adds or changes the argument that the error names, with a value chosen in the same way.\n"
}

fn describe(text: &mut String, context: Context, spec: &Spec, item: &Item, values: &ValueMaker) {
    let resource = &spec.resources[item.index];
    let references = item.references.iter().map(|reference| {
        let other = &spec.resources[reference.resource].name;
        (
            reference.path.clone(),
            format!("(the probe's own {other})").into(),
        )
    });
    let maker = ArgumentMaker {
        values: values.clone(),
        references: references.collect(),
    };
    let is_singleton = plan::is_singleton(resource);
    let caution = match resource.delete {
        _ if is_singleton => " (the probe changes the existing object, and then restores it)",
        None => " (the resource has no delete, so the object will stay)",
        Some(_) => "",
    };
    _ = writeln!(text, "  {}{caution}", resource.name);
    let created = match is_singleton {
        true => maker.for_address(spec, resource),
        false => maker.for_create(spec, resource),
    };
    let Ok(created) = created else {
        _ = writeln!(
            text,
            "    nothing, until tfsmith.yaml has a sample for this resource"
        );
        return;
    };
    if let Some(create) = resource.create.as_ref().filter(|_| !is_singleton) {
        _ = writeln!(
            text,
            "    {create} {}",
            shown(spec, &resource.attributes, &created.clone().into())
        );
    }
    let changes = possible_changes(context, spec, resource, &maker, &created);
    if !changes.is_empty() {
        _ = writeln!(
            text,
            "    then at most {}",
            shown(spec, &resource.attributes, &changes.into())
        );
    }
}

/// What an update may be given. Some of it depends on what the new object turns out to hold.
fn possible_changes(
    context: Context,
    spec: &Spec,
    resource: &Resource,
    maker: &ArgumentMaker,
    created: &Arguments,
) -> Arguments {
    let assumed = |attribute: &Attribute| {
        let default = parsed(&attribute.server_default)
            .or((attribute.r#type == Type::Bool).then_some(true.into()));
        Some((
            attribute.name.clone(),
            created.get(&attribute.name).cloned().or(default)?,
        ))
    };
    let initial: Json = resource.attributes.iter().filter_map(assumed).collect();
    let values = Values {
        resource,
        initial: &initial,
        held: &initial,
        sent: created,
    };
    let is_allowed = |attribute: &&Attribute| {
        !plan::is_singleton(resource)
            || is_descriptive(attribute)
            || is_sampled(resource, &attribute.name)
    };
    let change = |attribute: &Attribute| {
        Some((
            attribute.name.clone(),
            maker.change(context.api, spec, attribute, &values)?,
        ))
    };
    resource
        .attributes
        .iter()
        .filter(is_allowed)
        .filter_map(change)
        .collect()
}

/// Values under their names in the API, with no secret.
fn shown(spec: &Spec, attributes: &[Attribute], value: &Json) -> Json {
    match value {
        Json::Array(items) => items
            .iter()
            .map(|item| shown(spec, attributes, item))
            .collect(),
        Json::Object(entries) => {
            let entry = |(name, value): (&String, &Json)| match attributes
                .iter()
                .find(|found| found.name == *name)
            {
                Some(found) if found.has(Flag::Sensitive) => {
                    (found.wire_name().to_owned(), "(a secret)".into())
                }
                Some(found) => (
                    found.wire_name().to_owned(),
                    shown(spec, spec.attributes_of(&found.r#type), value),
                ),
                None => (name.clone(), shown(spec, attributes, value)),
            };
            entries.iter().map(entry).collect()
        }
        _ => value.clone(),
    }
}
