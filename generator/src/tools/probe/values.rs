//! The values that the probe sends: recognisable, harmless, and never a guessed id.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use super::subject::Arguments;
use super::words::{NAMING, RELATION, RISKY};
use crate::base::names::singular;
use crate::base::words::last_word;
use crate::infer::vocabulary::ends_in_id;
use crate::output::sample::{Members, Sample, Sampler, Wanted, scalar};
use crate::spec::{Attribute, Equivalence, Flag, Mode, Resource, Spec, Type, Validator};

/// Neither sorted nor its reverse, so that any sorting shows.
const SHUFFLED: [usize; 3] = [1, 2, 0];
/// What a text is tried as once the server has refused a plain word.
const OTHER_FORMS: [&str; 3] = ["3600", "1h", "10.0.0.0/24"];
/// An address that is set aside for documentation.
const HOST_BLOCK: &str = "192.0.2.1/32";

/// The state of each object that others may refer to, by its resource's name.
pub type Fixtures = HashMap<String, Json>;

pub struct Maker<'a> {
    /// The whole provider, whose resources' names tell what an argument may refer to.
    pub spec: &'a Spec,
    /// It goes into each name, and differs for each object.
    pub marker: String,
}

/// A sample as JSON. None if it refers to an object that was not made.
pub fn plain(sample: &Sample, fixtures: &Fixtures) -> Option<Json> {
    Some(match sample {
        Sample::Plain(value) => value.clone(),
        Sample::Encoded(value) => value.to_string().into(),
        Sample::List(items) => items
            .iter()
            .map(|item| plain(item, fixtures))
            .collect::<Option<_>>()?,
        Sample::Object(members) => arguments(members, fixtures)?.into(),
        Sample::Reference {
            resource,
            attribute,
            ..
        } => {
            let value = attribute
                .iter()
                .fold(fixtures.get(resource)?, |json, name| &json[name]);
            Some(value.clone()).filter(|own| !own.is_null())?
        }
    })
}

pub fn arguments(members: &Members, fixtures: &Fixtures) -> Option<Arguments> {
    let each = |(name, sample): &(String, Sample)| Some((name.clone(), plain(sample, fixtures)?));
    members.iter().map(each).collect()
}

/// Turns numbers into text where that is wanted, as Terraform does with a reference.
pub fn convert(spec: &Spec, value: &mut Json, of: &Type) {
    match (value, of.element()) {
        (value @ Json::Number(_), _) if *of == Type::String => *value = value.to_string().into(),
        (Json::Array(items), Some(element)) => {
            items
                .iter_mut()
                .for_each(|item| convert(spec, item, element));
        }
        (Json::Object(entries), None) => {
            for child in spec.attributes_of(of) {
                let inner = entries.get_mut(&child.name).into_iter();
                inner.for_each(|inner| convert(spec, inner, &child.r#type));
            }
        }
        _ => {}
    }
}

/// What `samples` gives for a create, or with `position` 1 for an update.
pub fn given(resource: &Resource, position: usize) -> Arguments {
    let text = resource.samples.get(position);
    text.and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default()
}

pub fn is_argument(attribute: &Attribute) -> bool {
    let others = [Flag::WriteOnly, Flag::Local, Flag::Variant];
    attribute.mode != Mode::Computed && !others.iter().any(|flag| attribute.has(*flag))
}

fn element_rules(attribute: &Attribute) -> &[Validator] {
    let each = attribute.validators.iter().find_map(|rule| match rule {
        Validator::Each(rules) => Some(&rules[..]),
        _ => None,
    });
    match attribute.r#type.element() {
        Some(_) => each.unwrap_or_default(),
        None => &attribute.validators,
    }
}

fn is_block(text: &str) -> bool {
    let host = text.split_once('/').map(|(host, _)| host);
    host.is_some_and(|host| host.parse::<std::net::Ipv4Addr>().is_ok())
}

pub fn is_choice(attribute: &Attribute) -> bool {
    element_rules(attribute)
        .iter()
        .any(|rule| matches!(rule, Validator::OneOf(_)))
}

impl Maker<'_> {
    /// Whether any value that we made up for it could be somebody else's id.
    pub fn may_refer(&self, attribute: &Attribute) -> bool {
        let (name, of) = (singular(&attribute.name), attribute.r#type.innermost());
        let word = last_word(&name);
        let is_noun = RELATION.is(word)
            || self
                .spec
                .resources
                .iter()
                .any(|own| last_word(&own.name) == word);
        let is_number = matches!(of, Type::Integer | Type::Number);
        let is_uuid = attribute.format.as_deref() == Some("uuid");
        of.can_be_key()
            && !is_choice(attribute)
            && (ends_in_id(&name)
                || is_uuid
                || attribute.reference.is_some()
                || is_number && (is_noun || attribute.r#type.element().is_some()))
    }

    /// Values to try for an argument, best first, none equal to `held`. There are none where a
    /// made-up value could do harm.
    pub fn candidates(&self, attribute: &Attribute, held: &Json) -> Vec<Json> {
        let is_optional = attribute.mode != Mode::Required;
        let is_risky = RISKY.occurs_in(&attribute.name) || attribute.has(Flag::Deprecated);
        if self.may_refer(attribute) || is_optional && is_risky {
            return Vec::new();
        }
        let forms = |edition| self.forms(attribute, edition);
        let mut all: Vec<Json> = match &attribute.r#type {
            Type::List(element) | Type::Set(element) if **element == Type::String => {
                let editions = SHUFFLED.map(forms);
                let count = editions.iter().map(Vec::len).min().unwrap_or(0);
                let list = |form: usize| {
                    indexmap::IndexSet::<_>::from_iter(
                        editions.iter().map(|own| own[form].to_string()),
                    )
                };
                (0..count)
                    .map(|form| {
                        list(form)
                            .iter()
                            .filter_map(|own| own.parse::<Json>().ok())
                            .collect()
                    })
                    .collect()
            }
            Type::Map(element) if **element == Type::String => [1, 2]
                .into_iter()
                .filter_map(|edition| forms(edition).into_iter().next())
                .map(|value| json!({ "tfsmith": value }))
                .collect(),
            of if of.element().is_some() || of.is_object() || *of == Type::Json => {
                let sample = Sampler::new(self.spec, "", 0).attribute(attribute, &[]);
                let texts = [json!(self.marker), json!([self.marker])]
                    .map(|own| Json::from(own.to_string()));
                let others = texts.into_iter().filter(|_| *of == Type::Json);
                plain(&sample, &Fixtures::new())
                    .into_iter()
                    .chain(others)
                    .filter(|_| !is_optional)
                    .collect()
            }
            _ => {
                let fresh = (0..3)
                    .map(forms)
                    .find(|own| own.first().is_some_and(|first| first != held));
                fresh.unwrap_or_default()
            }
        };
        all.retain(|value| {
            value != held
                && !(is_optional
                    && value
                        .as_str()
                        .is_some_and(|own| is_choice(attribute) && RISKY.occurs_in(own)))
        });
        all
    }

    /// One scalar in each of the forms that the server might want.
    fn forms(&self, attribute: &Attribute, edition: usize) -> Vec<Json> {
        let name = singular(&attribute.name);
        let wanted = Wanted {
            owner: "",
            name: &name,
            of: attribute.r#type.innermost(),
            format: attribute.format.as_deref(),
            rules: element_rules(attribute),
        };
        let usual = scalar(&wanted, std::iter::empty(), edition);
        let Some(text) = usual.as_str().filter(|_| !is_choice(attribute)) else {
            return vec![usual];
        };
        let own = self.text(attribute, edition);
        let is_duration = attribute.equivalence == Some(Equivalence::Duration)
            || wanted.format == Some("duration");
        let mut texts = match text {
            _ if is_duration => vec![
                format!("{}h", edition + 1),
                format!("PT{}H", edition + 1),
                ((edition + 1) * 3600).to_string(),
            ],
            // A block of one host is what servers respell.
            _ if is_block(text) && edition == 0 && attribute.r#type.element().is_some() => {
                vec![HOST_BLOCK.to_owned()]
            }
            _ if text.contains('@') => vec![format!("{own}@example.com")],
            _ if text.starts_with("example") || NAMING.ends(&name) => {
                vec![own.clone(), own.to_uppercase()]
            }
            _ if attribute.has(Flag::Sensitive) => vec![format!("{text}-{own}")],
            // Free text that has the marker can be recognised wherever it comes back.
            _ if text.contains(' ') && wanted.format.is_none() => {
                vec![format!("{text} {own}"), text.to_owned()]
            }
            _ => vec![text.to_owned()],
        };
        // A document's example may be the name of something real.
        let example = attribute
            .example
            .as_ref()
            .and_then(|own| own.parse::<Json>().ok());
        let is_name = NAMING.ends(&name) || RELATION.ends(&name) || attribute.has(Flag::Parameter);
        texts.extend(
            example
                .and_then(|own| Some(own.as_str()?.to_owned()))
                .filter(|_| !is_name),
        );
        let others = OTHER_FORMS
            .iter()
            .filter(|_| !is_name && !is_duration && attribute.mode == Mode::Required);
        texts.extend(others.map(|own| (*own).to_owned()));
        let mut all: Vec<_> = texts
            .into_iter()
            .map(Json::from)
            .filter(|own| wanted.accepts(own))
            .collect();
        all.extend((all.is_empty() && !is_name).then_some(usual));
        all
    }

    /// The marker, and letters that tell the edition and the argument, so that an answer which has
    /// the text shows where it came from. Names are all alike, since a server may want them to agree.
    fn text(&self, attribute: &Attribute, edition: usize) -> String {
        let letter = |number: usize| char::from(b'a' + (number % 26) as u8);
        let text = format!("{}{}", self.marker, letter(edition));
        if NAMING.ends(&singular(&attribute.name)) || attribute.has(Flag::Parameter) {
            return text;
        }
        let bytes = attribute.name.bytes();
        let sum = bytes.fold(0, |sum, byte| (sum * 31 + usize::from(byte)) % (26 * 26));
        format!("{text}{}{}", letter(sum / 26), letter(sum))
    }

    /// The same arguments, with this maker's marker in place of the other's.
    pub fn rename(&self, other: &Maker, arguments: &Arguments) -> Arguments {
        let text = Json::from(arguments.clone()).to_string();
        let text = text.replace(&other.marker, &self.marker);
        let text = text.replace(&other.marker.to_uppercase(), &self.marker.to_uppercase());
        serde_json::from_str(&text).unwrap_or_default()
    }

    /// Puts the marker in each made-up name among a create's arguments, at the top or in the key's
    /// holder. `members` tell which of them refer to other objects.
    pub fn mark(&self, resource: &Resource, members: &Members, arguments: &mut Arguments) {
        let stated = given(resource, 0);
        for (name, _) in members.iter().filter(|(_, sample)| !sample.refers()) {
            let Some(attribute) = resource.attributes.iter().find(|own| own.name == *name) else {
                continue;
            };
            let is_key = resource.key.first() == Some(name);
            let inner = resource.key.get(1).filter(|_| is_key);
            let named = inner.map_or(Some(attribute), |inner| {
                attribute.children().iter().find(|own| own.name == *inner)
            });
            let is_own_name = is_key || NAMING.is(name) && !attribute.has(Flag::Parameter);
            let is_made_up =
                !stated.contains_key(name) && *attribute.r#type.innermost() == Type::String;
            let Some(named) =
                named.filter(|own| own.r#type == Type::String && (is_own_name || is_made_up))
            else {
                continue;
            };
            let Some(value) = self.forms(named, 0).into_iter().next() else {
                continue;
            };
            match inner {
                Some(inner) => arguments[name][inner] = value,
                None if is_made_up || has_marker(&value, &self.marker) => arguments[name] = value,
                None => {}
            }
        }
    }
}

/// Servers change the case of names.
pub fn has_marker(json: &Json, marker: &str) -> bool {
    json.to_string().to_lowercase().contains(marker)
}
