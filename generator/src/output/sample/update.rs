//! What the update of an example changes.

use serde_json::Value as Json;

use super::{Members, Sample, Sampler, links};
use crate::spec::{Attribute, Flag, Mode, Resource, Spec, Type, Validator};

/// Free text that an API is unlikely to act on or to refuse.
const PROSE: [&str; 9] = [
    "description",
    "comment",
    "comments",
    "note",
    "notes",
    "title",
    "display_name",
    "full_name",
    "summary",
];

const FIXED: [Flag; 6] = [
    Flag::ForcesReplacement,
    Flag::Parameter,
    Flag::WriteOnly,
    Flag::Local,
    Flag::Stable,
    Flag::Deprecated,
];

/// The second sample's values, or else made-up ones. `created` is the example, and `attached`
/// are left to attachments.
pub fn of(spec: &Spec, resource: &Resource, created: &Members, attached: &[&str]) -> Members {
    let given = |position: usize| {
        let text = resource.samples.get(position);
        text.and_then(|text| text.parse::<Json>().ok())
    };
    let Some(second) = given(1) else {
        return made_up(
            spec,
            resource,
            created,
            attached,
            &given(0).unwrap_or_default(),
        );
    };
    let named = resource.attributes.iter().filter_map(|attribute| {
        let sampler = Sampler::new(spec, &resource.name, 0).given(&second);
        let sample = match second.get(&attribute.name)? {
            Json::Null => Sample::Plain(Json::Null),
            _ => sampler.attribute(attribute, &[]),
        };
        Some((attribute.name.clone(), sample))
    });
    named.filter(|member| !created.contains(member)).collect()
}

/// All of its prose, or else the one argument that is likeliest to take another value.
fn made_up(
    spec: &Spec,
    resource: &Resource,
    created: &Members,
    attached: &[&str],
    given: &Json,
) -> Members {
    let sample = |attribute: &Attribute, edition| {
        Sampler::new(spec, &resource.name, edition).attribute(attribute, &[])
    };
    let first = |attribute: &Attribute| {
        let own = created.iter().find(|(name, _)| *name == attribute.name);
        own.map(|(_, sample)| sample)
    };
    let second = |attribute: &Attribute| {
        let changed = with_ids_of(spec, attribute, first(attribute), sample(attribute, 1))?;
        let is_new = changed != sample(attribute, 0) && Some(&changed) != first(attribute);
        is_new.then_some(changed)
    };
    let is_prose = |attribute: &Attribute| {
        PROSE.contains(&&*attribute.name) && attribute.r#type == Type::String
    };
    // If the user had to give a sample for an argument, no second value can be made up for it.
    let mut free: Vec<_> = resource
        .attributes
        .iter()
        .filter(|a| is_changeable(resource, a) && !attached.contains(&&*a.name))
        .filter(|a| !first(a).is_some_and(Sample::refers))
        .filter(|a| given.get(&a.name).is_none() || is_prose(a))
        .filter(|a| second(a).is_some())
        .collect();
    // In a flattened union, another choice may be another variant, which needs other arguments.
    let is_union = resource.attributes.iter().any(|a| a.has(Flag::SentIfSet));
    free.sort_by_key(|a| {
        (
            !is_prose(a),
            is_union && links::has_choices(a),
            a.name != "name",
            a.mode != Mode::Required,
            a.has(Flag::Sensitive),
            a.r#type.element().is_some() || a.r#type.is_object(),
        )
    });
    free.truncate(free.iter().filter(|a| is_prose(a)).count().max(1));
    free.into_iter()
        .filter_map(|attribute| Some((attribute.name.clone(), second(attribute)?)))
        .collect()
}

fn is_changeable(resource: &Resource, attribute: &Attribute) -> bool {
    let is_ruled = resource.rules.iter().any(|rule| match rule {
        Validator::ExactlyOneOf(names)
        | Validator::AtMostOneOf(names)
        | Validator::AllOrNoneOf(names) => names.contains(&attribute.name),
        _ => false,
    });
    let mut identity = resource.import_id.iter();
    let mut extras = resource.extras.iter().filter(|extra| extra.write.is_some());
    attribute.mode != Mode::Computed
        && (!attribute.has(Flag::NotInUpdate)
            || extras.any(|extra| extra.attributes.contains(&attribute.name)))
        && attribute.only_to.is_none()
        && !FIXED.iter().any(|flag| attribute.has(*flag))
        && (!is_ruled || attribute.has(Flag::HasTwins))
        && !identity.any(|names| names.first() == Some(&attribute.name))
}

/// `new`, with the ids that `old` has in the same places, at any depth. None if it needs another id.
fn with_ids_of(
    spec: &Spec,
    attribute: &Attribute,
    old: Option<&Sample>,
    new: Sample,
) -> Option<Sample> {
    let inner = spec.attributes_of(&attribute.r#type);
    match new {
        _ if links::is_id(attribute) => old.cloned(),
        Sample::List(items) => {
            let items = items.into_iter().enumerate().map(|(index, item)| {
                let old = match old {
                    Some(Sample::List(all)) => all.get(index),
                    _ => None,
                };
                with_ids_of(spec, attribute, old, item)
            });
            items.collect::<Option<_>>().map(Sample::List)
        }
        Sample::Object(members) => {
            let members = members.into_iter().map(|(name, member)| {
                let child = inner.iter().find(|child| child.name == name);
                let old = match old {
                    Some(Sample::Object(all)) => all.iter().find(|(text, _)| *text == name),
                    _ => None,
                };
                let old = old.map(|(_, sample)| sample);
                Some((
                    name,
                    with_ids_of(spec, child.unwrap_or(attribute), old, member)?,
                ))
            });
            members.collect::<Option<_>>().map(Sample::Object)
        }
        plain => Some(plain),
    }
}
