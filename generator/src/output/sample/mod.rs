//! Values for examples: the document's own where they are valid, and otherwise made up. It uses
//! only `spec`.

pub mod hcl;
mod pattern;
mod scalar;

use serde_json::Value as Json;

pub use scalar::{Wanted, scalar};

use crate::spec::{Attribute, Flag, Mode, Names, Spec, Type, Validator};

/// Past this depth an example has only what it must.
const DEEPEST_OPTIONAL: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Sample {
    Plain(Json),
    /// Written with `jsonencode`.
    Encoded(Json),
    List(Vec<Sample>),
    Object(Members),
}

pub type Members = Vec<(String, Sample)>;

#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    pub spec: &'a Spec,
    /// The name of the resource, which keeps its objects' names apart from others'.
    pub owner: &'a str,
    /// Edition 0 is the example. Later ones differ from it wherever an update can.
    pub edition: usize,
    depth: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(spec: &'a Spec, owner: &'a str, edition: usize) -> Self {
        Self {
            spec,
            owner,
            edition,
            depth: 0,
        }
    }

    /// `identity` lists attributes to set even if they are optional, unless the server assigns them.
    pub fn object(
        self,
        attributes: &[Attribute],
        rules: &[Validator],
        identity: &[Names],
    ) -> Members {
        let inputs: Vec<_> = attributes
            .iter()
            .filter(|a| a.mode != Mode::Computed && !a.has(Flag::WriteOnly) && !a.has(Flag::Local))
            .collect();
        let identifies = |a: &Attribute| {
            identity.iter().any(|names| names.first() == Some(&a.name))
                && !a.name.ends_with("id")
                && a.default_from.is_none()
        };
        let is_shown = |a: &Attribute| {
            let is_telling = a.example.is_some() && !a.has(Flag::Stable)
                || self.depth == 0
                    && ["name", "title"].contains(&&*a.name)
                    && !a.has(Flag::Parameter);
            is_telling && self.depth < DEEPEST_OPTIONAL && !a.has(Flag::Deprecated)
        };
        let mut chosen: Vec<_> = inputs
            .iter()
            .filter(|a| a.mode == Mode::Required || identifies(a) || is_shown(a))
            .map(|a| &a.name)
            .collect();
        for rule in rules {
            let first = |names: &Names| {
                inputs
                    .iter()
                    .map(|a| &a.name)
                    .find(|name| names.contains(name))
            };
            match rule {
                Validator::ExactlyOneOf(names) | Validator::AtLeastOneOf(names)
                    if !names.iter().any(|name| chosen.contains(&name)) =>
                {
                    chosen.extend(first(names))
                }
                Validator::ExactlyOneOf(names) | Validator::AtMostOneOf(names) => {
                    let kept = chosen.iter().copied().find(|name| names.contains(name));
                    chosen.retain(|name| !names.contains(name) || Some(*name) == kept);
                }
                Validator::AllOrNoneOf(names)
                    if names.iter().any(|name| chosen.contains(&name)) =>
                {
                    chosen.extend(names)
                }
                _ => {}
            }
        }
        let members = inputs
            .iter()
            .filter(|a| chosen.contains(&&a.name))
            .map(|a| {
                let inner: Vec<_> = identity
                    .iter()
                    .filter_map(|names| {
                        Some(names.strip_prefix(std::slice::from_ref(&a.name))?.to_vec())
                    })
                    .collect();
                (a.name.clone(), self.attribute(a, &inner))
            });
        members.collect()
    }

    pub fn attribute(self, attribute: &Attribute, identity: &[Names]) -> Sample {
        let edition = if attribute.has(Flag::ForcesReplacement) {
            0
        } else {
            self.edition
        };
        let example = attribute
            .example
            .as_ref()
            .and_then(|text| text.parse().ok())
            .unwrap_or_default();
        Self {
            edition,
            depth: self.depth + 1,
            ..self
        }
        .value(
            attribute,
            &attribute.r#type,
            &attribute.validators,
            &example,
            identity,
        )
    }

    fn value(
        self,
        attribute: &Attribute,
        of: &Type,
        rules: &[Validator],
        example: &Json,
        identity: &[Names],
    ) -> Sample {
        let Some(element) = of.element() else {
            return match of {
                Type::Object(_) | Type::Shape(_) => {
                    Sample::Object(self.object(self.spec.attributes_of(of), rules, identity))
                }
                Type::Json if example.is_null() || self.edition > 0 => {
                    Sample::Encoded(serde_json::json!({ "key": self.edition }))
                }
                Type::Json => Sample::Encoded(example.clone()),
                _ => {
                    let wanted = Wanted {
                        owner: self.owner,
                        name: &attribute.name,
                        of,
                        format: attribute.format.as_deref(),
                        rules,
                    };
                    let default = attribute
                        .server_default
                        .as_ref()
                        .and_then(|text| text.parse().ok())
                        .filter(|default: &Json| default != "");
                    Sample::Plain(scalar(
                        &wanted,
                        [example.clone()].into_iter().chain(default),
                        self.edition,
                    ))
                }
            };
        };
        let (mut fewest, mut most, mut each) = (1, 3, &[][..]);
        for rule in rules {
            match rule {
                Validator::MinLength(length) => fewest = (*length).min(100) as usize,
                Validator::MaxLength(length) => most = most.min(*length as usize),
                Validator::Each(inner) => each = inner,
                _ => {}
            }
        }
        let listed = example
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| (None, item));
        let given: Vec<_> = listed
            .chain(
                example
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(key, entry)| (Some(key), entry)),
            )
            .take(most)
            .collect();
        let count = if element.is_object() {
            fewest
        } else {
            given.len().max(fewest)
        };
        let elements = (0..count.min(most.max(if most == 0 { 0 } else { fewest }))).map(|index| {
            let (key, example) = given.get(index).copied().unwrap_or((None, &Json::Null));
            let edition = self.edition + if example.is_null() { index } else { 0 };
            (
                key.cloned().unwrap_or_else(|| format!("key{}", index + 1)),
                Self { edition, ..self }.value(attribute, element, each, example, &[]),
            )
        });
        match of {
            Type::Map(_) => Sample::Object(elements.collect()),
            _ => Sample::List(elements.map(|(_, element)| element).collect()),
        }
    }
}
