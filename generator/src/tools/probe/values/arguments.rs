//! The least that a create needs, and the changes that an update may be given.

use std::collections::HashMap;

use serde_json::{Value as Json, json};
use tfsmith_runtime::rest::judgement::random_key;

use super::harmless::{self, is_argument};
use super::maker::ValueMaker;
use crate::infer::vocabulary::ends_in_id;
use crate::openapi::normalise::Api;
use crate::output::sample::Sampler;
use crate::spec::{Attribute, Flag, Mode, Names, Resource, Spec, Type, Validator, plain_text};
use crate::tools::probe::engine::json::{Arguments, at, extended, properties};
use crate::tools::probe::failure::{Attempt, Failure};
use crate::tools::probe::words::{NAMING, REQUEST_KEY};

/// What `samples` gives for a create, or with `position` 1 for an update.
pub fn sample(resource: &Resource, position: usize) -> Arguments {
    let text = resource.samples.get(position);
    (text.and_then(|text| serde_json::from_str(text).ok())).unwrap_or_default()
}

/// Whether either sample gives this argument.
pub fn is_sampled(resource: &Resource, name: &str) -> bool {
    (0..2).any(|position| sample(resource, position).contains_key(name))
}

pub fn is_in_create(attribute: &Attribute) -> bool {
    is_argument(attribute) && (!attribute.has(Flag::NotInCreate) || attribute.has(Flag::Parameter))
}

/// The attributes of one object that a create must be given: those that the document or a rule
/// requires, and those in the sample.
pub fn needed<'a>(
    spec: &Spec,
    attributes: &'a [Attribute],
    rules: &[Validator],
    given: &Json,
) -> Vec<&'a Attribute> {
    let empty = json!({});
    let sampler = Sampler::new(spec, "", 0).given(if given.is_null() { &empty } else { given });
    let members = sampler.object(attributes, rules, &[]);
    let is_needed = |attribute: &&Attribute| {
        // A null example marks what the first variant of a flattened union requires.
        let is_of_variant = attribute.example.as_deref() == Some("null") && given.is_null();
        (is_of_variant || members.iter().any(|(name, _)| *name == attribute.name))
            && (is_in_create(attribute) || attribute.mode == Mode::Required)
    };
    attributes.iter().filter(is_needed).collect()
}

/// Builds the arguments of one object.
#[derive(Clone)]
pub struct ArgumentMaker {
    pub values: ValueMaker,
    /// The values that refer to other objects of the probe's, by the argument's path.
    pub references: HashMap<Names, Json>,
}

/// The resource that arguments are built for.
#[derive(Clone, Copy)]
struct Target<'a> {
    spec: &'a Spec,
    resource: &'a Resource,
}

impl ArgumentMaker {
    /// The least that a create needs, with the marker in the object's name if that can hold it.
    pub fn for_create(&self, spec: &Spec, resource: &Resource) -> Attempt<Arguments> {
        let (target, given) = (Target { spec, resource }, sample(resource, 0));
        let given = Some(given)
            .filter(|given| !given.is_empty())
            .map_or(Json::Null, Json::from);
        let built = self.object(target, (&resource.attributes, &resource.rules), &given, &[]);
        let mut arguments = built.map_err(|path| {
            let name = path.join(".");
            let message = format!("the resource needs a sample for `{name}`: the probe never guesses an id, or a value that may cost money, grant access or remove something");
            Failure::skipped(message).needing_samples(path[..1].to_vec())
        })?;
        let is_marked = |arguments: &Arguments| {
            self.values
                .marker
                .is_in_text(&Json::from(arguments.clone()).to_string())
        };
        let texts = resource.attributes.iter().filter(|attribute| {
            is_in_create(attribute)
                && attribute.r#type == Type::String
                && harmless::is_descriptive(attribute)
        });
        for text in texts {
            if !is_marked(&arguments) && !arguments.contains_key(&text.name) {
                let value = self.values.required(text).into_iter().next();
                arguments.extend(value.map(|value| (text.name.clone(), value)));
            }
        }
        Ok(arguments)
    }

    /// Only the arguments that say where an object is.
    pub fn for_address(&self, spec: &Spec, resource: &Resource) -> Attempt<Arguments> {
        let (mut address, mut given) = (resource.clone(), sample(resource, 0));
        let is_in_id = |name: &String| resource.import_id.iter().any(|path| path[0] == *name);
        address
            .attributes
            .retain(|attribute| is_in_id(&attribute.name));
        given.retain(|name, _| is_in_id(name));
        (address.rules, address.samples) = (Vec::new(), vec![Json::from(given).to_string()]);
        self.for_create(spec, &address)
    }

    /// The values that a create may be given for a top-level argument, best first.
    pub fn candidates(&self, spec: &Spec, resource: &Resource, attribute: &Attribute) -> Vec<Json> {
        let given = Json::from(sample(resource, 0));
        let path = [attribute.name.clone()];
        let values = self.values_of(
            Target { spec, resource },
            attribute,
            &given[&attribute.name],
            &path,
        );
        values.unwrap_or_default()
    }

    /// Fails with the path of an argument for which there is no harmless value.
    fn object(
        &self,
        target: Target,
        (attributes, rules): (&[Attribute], &[Validator]),
        given: &Json,
        path: &[String],
    ) -> Result<Arguments, Names> {
        let needed = needed(target.spec, attributes, rules, given);
        let mut object = Arguments::new();
        for attribute in attributes {
            let path = extended(path, &attribute.name);
            let is_needed = needed.iter().any(|other| other.name == attribute.name);
            let is_wanted = identifies(target.resource, attribute, &path)
                || is_in_create(attribute) && harmless::has_harmful_default(attribute);
            if !is_needed && !is_wanted {
                continue;
            }
            let values = self.values_of(target, attribute, &given[&attribute.name], &path);
            match values.and_then(|all| all.into_iter().next().ok_or(path)) {
                Ok(value) => _ = object.insert(attribute.name.clone(), value),
                Err(path) if is_needed => return Err(path),
                Err(_) => {}
            }
        }
        Ok(object)
    }

    fn values_of(
        &self,
        target: Target,
        attribute: &Attribute,
        given: &Json,
        path: &[String],
    ) -> Result<Vec<Json>, Names> {
        let (resource, of) = (target.resource, &attribute.r#type);
        let children = target.spec.attributes_of(of);
        if of.is_object() {
            let object = self.object(target, (children, &attribute.validators), given, path)?;
            return Ok(vec![object.into()]);
        }
        let is_key = resource.key == path;
        if !given.is_null() {
            let is_name = (is_key || is_own_name(attribute, path)) && resource.attachment.is_none();
            let name = given.as_str().filter(|_| is_name && *of == Type::String);
            let marked = name.map(|name| self.values.marked_samples(attribute, name));
            return Ok([
                marked.unwrap_or_default(),
                vec![as_configured(target.spec, of, given)],
            ]
            .concat());
        }
        let is_parent = !is_key && resource.import_id.iter().any(|part| part == path);
        let elements = match (self.references.get(path), of.innermost()) {
            // Terraform turns a reference to a number into the string that an argument wants.
            (Some(value), Type::String) => vec![plain_text(value).into()],
            (Some(value), _) => vec![value.clone()],
            (None, Type::Json | Type::Dynamic)
                if ends_in_id(&attribute.name) || attribute.has(Flag::Parameter) =>
            {
                Vec::new()
            }
            (None, Type::Json) => vec![
                "{}".into(),
                json!(self.values.marker.text()).to_string().into(),
            ],
            (None, Type::Dynamic) if attribute.format.as_deref() == Some("decimal") => {
                vec![json!(1)]
            }
            (None, Type::Dynamic) if attribute.has(Flag::TakesText) => {
                vec![json!({}), self.values.marker.text().into()]
            }
            (None, Type::Dynamic) => vec![json!({}), json!([])],
            (None, Type::Object(_) | Type::Shape(_)) => {
                let rules = harmless::scalar_rules(attribute);
                vec![
                    self.object(target, (children, rules), &Json::Null, path)?
                        .into(),
                ]
            }
            _ if REQUEST_KEY.is(&attribute.name) => vec![random_key().into()],
            _ if is_key && resource.attachment.is_none() => self.values.keys(attribute),
            _ if is_parent
                && attribute.server_default.is_none()
                && harmless::choices(attribute).is_none() =>
            {
                Vec::new()
            }
            _ => self.values.required(attribute),
        };
        let wrapped = elements.into_iter().map(|element| wrap(of, element));
        let needs_elements = |rule: &Validator| matches!(rule, Validator::MinLength(1..));
        let empty = match of {
            _ if attribute.validators.iter().any(needs_elements) => None,
            Type::Map(_) => Some(json!({})),
            _ => of.element().map(|_| json!([])),
        };
        Ok(wrapped.chain(empty).collect())
    }

    /// A new value for an argument, if the samples give one or a made-up one is harmless.
    pub fn change(
        &self,
        api: &Api,
        spec: &Spec,
        attribute: &Attribute,
        object: &Values,
    ) -> Option<Json> {
        let (resource, name) = (object.resource, &attribute.name);
        let is_address = resource
            .import_id
            .iter()
            .any(|path| *path == [name.clone()]);
        if !is_argument(attribute) || attribute.has(Flag::Parameter) || is_address {
            return None;
        }
        let (initial, held) = (&object.initial[name], &object.held[name]);
        let sent = object.sent.get(name).unwrap_or(held);
        let [first, second] = [0, 1].map(|position| sample(resource, position));
        let as_configured = |given| as_configured(spec, &attribute.r#type, given);
        // The object must keep its marker, whatever the samples say.
        if self.values.marker.is_in(sent) {
            let sampled = first.get(name).and_then(Json::as_str);
            if let Some(sampled) = sampled {
                let renamed = |letter| {
                    self.values
                        .marked_samples(attribute, &format!("{letter}{sampled}"))
                };
                let is_prefixed = sent.as_str().is_some_and(|text| text.ends_with(sampled));
                let mut names = ["b", "c"]
                    .into_iter()
                    .filter_map(|letter| renamed(letter).into_iter().next());
                return names.find(|value| value != sent && is_prefixed);
            }
        } else if second.contains_key(name) || first.contains_key(name) {
            // A sample of a nested object would take the object's name with it.
            if self.values.marker.is_in_text(&sent.to_string()) && attribute.r#type.is_object() {
                return self.with_marker_kept(spec, attribute, sent, [&second, &first]);
            }
            // The samples take turns, so that a value can be changed again.
            let sampled = second
                .get(name)
                .into_iter()
                .chain(first.get(name))
                .map(as_configured);
            let initial =
                Some(initial.clone()).filter(|value| !value.is_null() && !first.contains_key(name));
            return sampled.chain(initial).find(|value| value != sent);
        }
        let carriers = resource
            .extras
            .iter()
            .filter(|extra| extra.attributes.contains(name));
        let mut calls = carriers.filter_map(|extra| extra.write.as_ref());
        let is_plain = calls.all(|call| harmless::only_changes(api, call, attribute))
            && !self.references.contains_key(std::slice::from_ref(name))
            && !REQUEST_KEY.is(name);
        if is_plain && attribute.r#type.is_object() {
            return self.with_other_description(spec, attribute, object.sent.get(name)?);
        }
        let is_marked = self.values.marker.is_in(sent);
        let may_vary = is_plain && (is_marked || harmless::may_vary(attribute, initial));
        let other = self
            .values
            .other(attribute, &[sent, held])
            .filter(|_| may_vary)?;
        (self.values.marker.is_in(&other) || !is_marked).then_some(other)
    }

    /// The first sample of a nested object that changes it, with the names that hold the marker kept.
    fn with_marker_kept(
        &self,
        spec: &Spec,
        attribute: &Attribute,
        sent: &Json,
        samples: [&Arguments; 2],
    ) -> Option<Json> {
        let sampled = samples
            .into_iter()
            .filter_map(|sample| sample.get(&attribute.name));
        let mut values = sampled.map(|given| {
            let mut value = as_configured(spec, &attribute.r#type, given);
            for (name, marked) in
                properties(sent).filter(|(_, held)| self.values.marker.is_in(held))
            {
                value[name] = marked.clone();
            }
            value
        });
        values
            .find(|value| value != sent)
            .or_else(|| self.with_other_description(spec, attribute, sent))
    }

    /// A nested object that was sent, with one of its descriptive values changed, as `metadata.labels` is.
    fn with_other_description(
        &self,
        spec: &Spec,
        attribute: &Attribute,
        sent: &Json,
    ) -> Option<Json> {
        let mut children = spec.attributes_of(&attribute.r#type).iter();
        let child = children.find(|child| {
            is_argument(child)
                && harmless::is_descriptive(child)
                && !child.has(Flag::ForcesReplacement)
                && !child.has(Flag::NotInUpdate)
        })?;
        let mut changed = sent.clone();
        changed[&child.name] = self.values.other(child, &[&sent[&child.name]])?;
        Some(changed)
    }
}

/// The values of one object, by attribute name.
pub struct Values<'a> {
    pub resource: &'a Resource,
    /// What it had when it was new.
    pub initial: &'a Json,
    /// What its read shows now.
    pub held: &'a Json,
    /// What it has been given.
    pub sent: &'a Arguments,
}

/// Gives each argument that must differ in every write a new value.
pub fn renew_request_keys(arguments: &mut Arguments) {
    for (name, value) in arguments {
        if REQUEST_KEY.is(name) && value.is_string() {
            *value = random_key().into();
        }
    }
}

/// Whether an optional argument is worth sending because it can tell the object from others.
fn identifies(resource: &Resource, attribute: &Attribute, path: &[String]) -> bool {
    let is_plain_name = is_own_name(attribute, path) && !attribute.has(Flag::Sensitive);
    let is_key = resource.key.starts_with(path) && !attribute.name.ends_with("id");
    let is_ruled_out = resource.rules.iter().any(|rule| match rule {
        Validator::ExactlyOneOf(names) | Validator::AtMostOneOf(names) => {
            names.contains(&attribute.name)
        }
        _ => false,
    });
    is_in_create(attribute)
        && attribute.default_from.is_none()
        && !attribute.has(Flag::Deprecated)
        && !is_ruled_out
        && (is_key
            || is_plain_name && ["name", "title"].contains(&&*attribute.name)
            || REQUEST_KEY.is(&attribute.name)
            || resource.unique_by == path)
}

/// Whether it names the object itself: `name`, or `name` in a wrapper such as `spec`.
fn is_own_name(attribute: &Attribute, path: &[String]) -> bool {
    let is_at_top = matches!(path, [_])
        || matches!(path, [wrapper, _] if ["spec", "metadata"].contains(&&**wrapper));
    is_at_top
        && NAMING.is(&attribute.name)
        && attribute.name != "key"
        && !attribute.has(Flag::Parameter)
}

fn wrap(of: &Type, element: Json) -> Json {
    match of {
        Type::Map(inner) => json!({ "tfsmith": wrap(inner, element) }),
        Type::List(inner) | Type::Set(inner) => json!([wrap(inner, element)]),
        _ => element,
    }
}

/// A sample's value as a configuration holds it, in which a string of JSON has its text.
fn as_configured(spec: &Spec, of: &Type, given: &Json) -> Json {
    let entry_type = |name: &str| {
        let mut children = spec.attributes_of(of).iter();
        (of.element()).or_else(|| Some(&children.find(|child| child.name == name)?.r#type))
    };
    match (given, of.element()) {
        (Json::Null, _) => Json::Null,
        _ if *of == Type::Json => given.to_string().into(),
        _ if *of == Type::Dynamic => given.clone(),
        (Json::Array(items), Some(element)) => items
            .iter()
            .map(|item| as_configured(spec, element, item))
            .collect(),
        (Json::Object(entries), _) => (entries.iter())
            .filter_map(|(name, entry)| Some((name, as_configured(spec, entry_type(name)?, entry))))
            .collect(),
        _ => given.clone(),
    }
}

/// Whether the create chooses the object's key.
pub fn chooses_key(resource: &Resource, arguments: &Arguments) -> bool {
    !at(&arguments.clone().into(), &resource.key).is_null()
}
