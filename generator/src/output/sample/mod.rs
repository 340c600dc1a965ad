//! Values for examples: the document's own where they are valid, and otherwise made up. It uses
//! `spec`, and of `openapi` only its routes.

mod examples;
pub mod hcl;
pub mod links;
mod overlap;
mod pattern;
mod scalar;
mod update;
mod variables;

use serde_json::Value as Json;

pub use examples::{Example, Examples};
pub use links::{Links, User};
pub use overlap::overlap;
pub use scalar::{Wanted, scalar};
pub use variables::Variable;

use crate::base::names;
use crate::spec::{Attribute, Flag, Mode, Names, Spec, Type, Validator};

/// Past this depth an example has only what it must.
const DEEPEST_OPTIONAL: usize = 2;
/// How many optional arguments of one object an example shows.
const MOST_OPTIONAL: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Sample {
    Plain(Json),
    /// Written with `jsonencode`.
    Encoded(Box<Sample>),
    /// HCL to write as it is, such as `var.password`.
    Expression(String),
    List(Vec<Sample>),
    Object(Members),
    /// An attribute of another resource's example.
    Reference {
        provider: String,
        resource: String,
        attribute: Names,
    },
}

impl Sample {
    /// How `json` is written in an attribute, or an element of it, whose type `of` is free-form.
    pub fn free_form(attribute: &Attribute, of: &Type, json: Json) -> Self {
        let is_read_as_json = json.is_string() && !attribute.has(Flag::TakesText);
        match *of == Type::Dynamic && !is_read_as_json {
            true => Self::Plain(json),
            false => Self::Encoded(Box::new(Self::Plain(json))),
        }
    }

    /// Whether it has a reference in it.
    pub fn refers(&self) -> bool {
        match self {
            Self::Reference { .. } | Self::Expression(_) => true,
            Self::List(items) => items.iter().any(Self::refers),
            Self::Object(members) => members.iter().any(|(_, member)| member.refers()),
            Self::Plain(_) | Self::Encoded(_) => false,
        }
    }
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
    /// What the user's sample says at this place, or null.
    given: &'a Json,
}

impl<'a> Sampler<'a> {
    pub fn new(spec: &'a Spec, owner: &'a str, edition: usize) -> Self {
        Self {
            spec,
            owner,
            edition,
            depth: 0,
            given: &Json::Null,
        }
    }

    /// Takes these values as they are, and adds only what is required.
    pub fn given(self, given: &'a Json) -> Self {
        Self { given, ..self }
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
        let is_needed = |a: &Attribute| a.mode == Mode::Required || identifies(a);
        let showable = inputs
            .iter()
            .copied()
            .filter(|a| !is_needed(a) && self.may_show(a));
        // What a variant or a rule may need does not count toward the limit.
        let (mut shown, mut extra): (Vec<_>, Vec<_>) =
            showable.partition(|a| examples::is_needed(a, rules));
        extra.retain(|a| self.is_harmless(a) && !self.would_be_empty(a));
        extra.sort_by_key(|a| !is_label(a));
        shown.extend(extra.into_iter().take(MOST_OPTIONAL));
        let is_given = |a: &&Attribute| !self.given[&a.name].is_null();
        let is_wanted =
            |a: &&Attribute| is_needed(a) || shown.iter().any(|other| other.name == a.name);
        // What comes first is kept where a rule allows only one.
        let (given, others): (Vec<_>, Vec<_>) = inputs.iter().copied().partition(is_given);
        let wanted = given
            .into_iter()
            .chain(others.into_iter().filter(is_wanted));
        let mut chosen: Vec<_> = wanted.map(|a| &a.name).collect();
        rules
            .iter()
            .for_each(|rule| obey(rule, &inputs, &mut chosen));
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

    /// Whether an optional argument has a value that tells the reader something.
    fn may_show(self, attribute: &Attribute) -> bool {
        let is_telling = attribute.example.is_some() && !attribute.has(Flag::Stable)
            || self.depth == 0 && is_label(attribute);
        is_telling
            && self.given.is_null()
            && self.depth < DEEPEST_OPTIONAL
            && !attribute.has(Flag::Deprecated)
    }

    /// Whether an example may set an optional argument that nobody asked for. A boolean such as
    /// `default` may do what cannot be undone, and so may a `state` that only an update takes. An id
    /// that no reference will replace, as in `ssh_keys = [512]`, is somebody else's.
    fn is_harmless(self, attribute: &Attribute) -> bool {
        let example = attribute.example.as_deref().unwrap_or_default();
        let noun = names::singular(&attribute.name);
        let mut resources = self.spec.resources.iter();
        let is_number = example
            .trim_start_matches('[')
            .starts_with(|c: char| c.is_ascii_digit());
        let has_id = variables::has_uuid(example)
            || is_number && resources.any(|resource| resource.name == noun);
        attribute.r#type != Type::Bool
            && !attribute.has(Flag::NotInCreate)
            && (!has_id || links::is_id(attribute))
    }

    fn would_be_empty(self, attribute: &Attribute) -> bool {
        attribute.r#type.is_object()
            && self.attribute(attribute, &[]) == Sample::Object(Members::new())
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
            given: &self.given[&attribute.name],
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
        if !self.given.is_null() && !of.is_object() {
            return self.as_given(attribute, of, rules);
        }
        let Some(element) = of.element() else {
            return match of {
                Type::Object(_) | Type::Shape(_) => {
                    Sample::Object(self.object(self.spec.attributes_of(of), rules, identity))
                }
                Type::Json | Type::Dynamic => {
                    Sample::free_form(attribute, of, self.any_json(attribute, example))
                }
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
        let elements = self.elements(attribute, element, rules, example);
        match of {
            Type::Map(_) => Sample::Object(elements),
            _ => Sample::List(elements.into_iter().map(|(_, element)| element).collect()),
        }
    }

    /// A value for a free-form attribute.
    fn any_json(self, attribute: &Attribute, example: &Json) -> Json {
        let takes_text = attribute.has(Flag::TakesText);
        // Documents often give the example of an object as its JSON text.
        let example = match example {
            Json::String(text) if !takes_text => text.parse().unwrap_or_default(),
            _ => example.clone(),
        };
        let plain = |of| {
            let (owner, name) = (self.owner, &attribute.name);
            scalar(
                &Wanted {
                    owner,
                    name,
                    of,
                    format: None,
                    rules: &[],
                },
                std::iter::empty(),
                self.edition,
            )
        };
        match attribute.format.as_deref() {
            _ if !example.is_null() && self.edition == 0 => example,
            Some("decimal") => plain(&Type::Integer),
            _ if takes_text => plain(&Type::String),
            _ => serde_json::json!({ "key": self.edition }),
        }
    }

    fn as_given(self, attribute: &Attribute, of: &Type, rules: &[Validator]) -> Sample {
        let inner = |element, given| {
            self.given(given)
                .value(attribute, element, for_each(rules), &Json::Null, &[])
        };
        match (of.element(), self.given) {
            (Some(element), Json::Array(items)) => {
                Sample::List(items.iter().map(|item| inner(element, item)).collect())
            }
            (Some(element), Json::Object(entries)) => {
                let entries = entries.iter();
                Sample::Object(
                    entries
                        .map(|(key, entry)| (key.clone(), inner(element, entry)))
                        .collect(),
                )
            }
            (_, given) if of.is_free_form() => Sample::free_form(attribute, of, given.clone()),
            (_, given) => Sample::Plain(given.clone()),
        }
    }

    /// A collection's elements, each with the key that it has in a map.
    fn elements(
        self,
        attribute: &Attribute,
        element: &Type,
        rules: &[Validator],
        example: &Json,
    ) -> Members {
        let (mut fewest, mut most, each) = (1, 3, for_each(rules));
        for rule in rules {
            match rule {
                Validator::MinLength(length) => fewest = (*length).min(100) as usize,
                Validator::MaxLength(length) => most = most.min(*length as usize),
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
        elements.collect()
    }
}

fn is_label(attribute: &Attribute) -> bool {
    ["name", "title"].contains(&&*attribute.name) && !attribute.has(Flag::Parameter)
}

/// The rules for a collection's elements.
pub fn for_each(rules: &[Validator]) -> &[Validator] {
    let each = rules.iter().find_map(|rule| match rule {
        Validator::Each(inner) => Some(&inner[..]),
        _ => None,
    });
    each.unwrap_or_default()
}

/// Adds to the chosen arguments, or takes from them, until a rule about their object holds.
fn obey<'a>(rule: &'a Validator, inputs: &[&'a Attribute], chosen: &mut Vec<&'a String>) {
    let first = |names: &Names| chosen.iter().copied().find(|name| names.contains(name));
    match rule {
        Validator::ExactlyOneOf(names) | Validator::AtLeastOneOf(names)
            if first(names).is_none() =>
        {
            let mut all = inputs.iter().map(|a| &a.name);
            chosen.extend(all.find(|name| names.contains(name)));
        }
        Validator::ExactlyOneOf(names) | Validator::AtMostOneOf(names) => {
            let kept = first(names);
            chosen.retain(|name| !names.contains(name) || Some(*name) == kept);
        }
        Validator::AllOrNoneOf(names) if first(names).is_some() => chosen.extend(names),
        _ => {}
    }
}
