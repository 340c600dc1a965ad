//! Which arguments take the provider's `default_tags` or `default_labels`.

use super::resolver::inputs::Fault;
use super::resolver::notes::Resolver;
use super::resolver::stated::Stated;
use crate::facts::config::ResourceConfig;
use crate::infer::vocabulary::{TAG_KEY, TAG_VALUE, TAGS};
use crate::spec::{Attribute, Flag, Mode, Names, Resource, Setting, Spec, Tags, Type, controls};

/// The arguments of a resource that could take defaults. [`controls`] and [`add_outputs`] settle it.
pub fn candidates(stated: &Stated<ResourceConfig>, attributes: &[Attribute]) -> Vec<Tags> {
    let candidate = |argument: &Attribute| {
        let name = &argument.name;
        let others = [Flag::Parameter, Flag::Sensitive, Flag::Rest, Flag::Variant];
        let is_plain = argument.mode != Mode::Computed && !others.iter().any(|f| argument.has(*f));
        let is_free = |output: &String| attributes.iter().all(|other| other.name != *output);
        let outputs = [format!("{name}_all"), format!("{name}_with_defaults")];
        Some(Tags {
            argument: (is_plain && TAGS.is(name)).then(|| name.clone())?,
            output: outputs.into_iter().find(is_free)?,
            control: format!("default_{name}"),
            pair: pair(&argument.r#type)?,
        })
    };
    // HashiCorp's configuration asks for their attributes, and no others.
    let found: Vec<_> = match stated.resolver.inputs.is_hashicorp() {
        true => Vec::new(),
        false => attributes.iter().filter_map(candidate).collect(),
    };
    let takes_defaults = stated
        .about("default_tags", |config| config.default_tags)
        .check(|_| {
            let message = "this resource has no argument that could take default tags";
            let has_other_type = |it: &Attribute| TAGS.is(&it.name) && pair(&it.r#type).is_none();
            let remedy = match attributes.iter().any(has_other_type) {
                true => "remove the line: the type of the resource's tags does not fit, since defaults need a map or list of strings, or a list of key and value pairs",
                false => "remove the line, or give the argument the name `tags` or `labels`",
            };
            Fault::unless(!found.is_empty(), message, remedy)
        })
        .or(None);
    match takes_defaults.is_none_or(|decided| decided.value) {
        true => found,
        false => Vec::new(),
    }
}

/// The names of an element's key and value, or no names for strings. `None` for any other type.
fn pair(of: &Type) -> Option<Names> {
    let (Type::Map(element) | Type::List(element) | Type::Set(element)) = of else {
        return None;
    };
    let parts = match (of, &**element) {
        (_, Type::String) => return Some(Names::new()),
        (Type::List(_) | Type::Set(_), Type::Object(parts)) => parts,
        _ => return None,
    };
    let strings = parts
        .iter()
        .filter(|part| part.r#type == Type::String && part.mode != Mode::Computed);
    let key = strings.clone().find(|part| TAG_KEY.is(&part.name))?;
    let value = strings.clone().find(|part| TAG_VALUE.is(&part.name))?;
    let names = vec![key.name.clone(), value.name.clone()];
    let can_be_made = |part: &Attribute| part.mode != Mode::Required || names.contains(&part.name);
    let is_plain = |part: &Attribute| !part.has(Flag::Sensitive) && part.children().is_empty();
    (parts.iter().all(|part| can_be_made(part) && is_plain(part))).then_some(names)
}

fn argument<'r>(resource: &'r Resource, tags: &Tags) -> Option<&'r Attribute> {
    (resource.attributes.iter()).find(|attribute| attribute.name == tags.argument)
}

/// The type of the setting that this argument could take its defaults from.
fn setting_type(resource: &Resource, tags: &Tags) -> Type {
    match argument(resource, tags).map(|argument| &argument.r#type) {
        Some(Type::List(_) | Type::Set(_)) if tags.pair.is_empty() => {
            Type::List(Type::String.into())
        }
        _ => Type::Map(Type::String.into()),
    }
}

/// A control for each name that the candidates have. It is a map or a list, as it was published or
/// else as most of them need.
pub fn controls(resolver: &Resolver, spec: &Spec) -> Vec<Setting> {
    let control = |name: &&str| {
        let types = spec.resources.iter().flat_map(|resource| {
            let named = resource.tags.iter().filter(|tags| tags.argument == *name);
            named.map(|tags| setting_type(resource, tags))
        });
        let (maps, lists): (Vec<_>, Vec<_>) = types.partition(|of| matches!(of, Type::Map(_)));
        let commonest = if lists.len() > maps.len() {
            lists
        } else {
            maps
        };
        let mut control = controls::control(
            &format!("default_{name}"),
            commonest.into_iter().next()?,
            &format!(
                "Added to the `{name}` of each resource that takes defaults. The resource's own `{name}` win."
            ),
        );
        let mut published = resolver.inputs.facts.lock.settings.iter();
        if let Some(old) = published.find(|old| old.wire_name() == control.role) {
            control.attribute.r#type.clone_from(&old.r#type);
        }
        Some(control)
    };
    TAGS.0.iter().filter_map(control).collect()
}

/// Keeps the candidates that fit their control, and gives each its output.
pub fn add_outputs(spec: &mut Spec) {
    for resource in &mut spec.resources {
        for tags in std::mem::take(&mut resource.tags) {
            let control = (spec.provider.control(&tags.control))
                .filter(|control| control.r#type == setting_type(resource, &tags));
            let Some((control, argument)) = control.zip(argument(resource, &tags)) else {
                continue;
            };
            let output = Attribute {
                flags: [Flag::Local].into(),
                description: format!(
                    "`{}` merged with the provider's `{}`. It is null until the provider block sets that.",
                    argument.name, control.name
                ),
                ..Attribute::new(&tags.output, as_output(&argument.r#type), Mode::Computed)
            };
            resource.attributes.push(output);
            resource.tags.push(tags);
        }
    }
}

fn as_output(of: &Type) -> Type {
    let mut of = of.clone();
    if let Type::Object(parts) = of.innermost_mut() {
        for part in parts {
            *part = Attribute::new(&part.name, part.r#type.clone(), Mode::Computed);
        }
    }
    of
}
