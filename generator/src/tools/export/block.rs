//! The `resource` block of one object, with literal ids. `linking` then turns those into references.

use serde_json::{Value as Json, json};
use tfsmith_runtime::Step;
use tfsmith_runtime::rest::reconcile::Shape;

use super::account::{Account, put, text};
use super::omissions::Siblings;
use super::references::Targets;
use super::secrets::{self, Secrets};
use crate::base::names::snake_text;
use crate::output::sample::{Members, Sample, for_each, hcl};
use crate::spec::{Attribute, Flag, Mode, Names, Resource, Spec, Type, Validator};

/// A shape may contain itself.
const DEEPEST_OUTLINE: usize = 3;
const ANY_TEXT: &str = "\"...\"";

pub struct Block {
    /// Its position in the account.
    pub object: usize,
    pub members: Members,
    pub variables: Vec<Variable>,
    /// For `ignore_changes`: the places whose values are not the ones that an import stores.
    pub ignored: Vec<Vec<Step>>,
}

pub struct Variable {
    pub name: String,
    pub place: Vec<Step>,
    /// As HCL.
    pub r#type: String,
    /// The form of a value as HCL, unless any string will do.
    pub outline: Option<String>,
    pub is_secret: bool,
}

pub struct Builder<'a> {
    pub account: &'a Account<'a>,
    pub targets: &'a Targets<'a>,
    pub object: usize,
    pub label: &'a str,
    /// The places, as [`steps`] gives them, of the arguments to treat as unreadable.
    pub unusable: &'a [Vec<Json>],
}

impl Builder<'_> {
    fn resource(&self) -> &Resource {
        &self.account.spec.resources[self.account.objects[self.object].resource]
    }

    pub fn build(&self, shape: Shape) -> Block {
        let (spec, object) = (self.account.spec, &self.account.objects[self.object]);
        let resource = self.resource();
        let mut writer = Writer {
            builder: self,
            secrets: Secrets::of(spec, &resource.attributes, &object.state),
            place: Vec::new(),
            opaque_from: None,
            is_under_secret: false,
            variables: Vec::new(),
            ignored: Vec::new(),
        };
        let mut values = object.state.clone();
        for (names, value) in &object.implied {
            put(&mut values, names, value.clone());
            (writer.ignored).push(names.iter().cloned().map(Step::Attribute).collect());
        }
        Block {
            object: self.object,
            members: writer.object(&resource.attributes, &resource.rules, shape, &values),
            variables: writer.variables,
            ignored: writer.ignored,
        }
    }
}

struct Writer<'a> {
    builder: &'a Builder<'a>,
    secrets: Secrets,
    place: Vec<Step>,
    /// The length of `place` at a set or at a string of JSON, into which `ignore_changes` cannot reach.
    opaque_from: Option<usize>,
    /// Whether `place` is at or below an entry whose key is that of a secret.
    is_under_secret: bool,
    variables: Vec<Variable>,
    ignored: Vec<Vec<Step>>,
}

impl Writer<'_> {
    fn within(&mut self, step: Step, write: impl FnOnce(&mut Self) -> Sample) -> Sample {
        let outer = (self.opaque_from, self.is_under_secret);
        self.place.push(step);
        let sample = write(self);
        self.place.pop();
        (self.opaque_from, self.is_under_secret) = outer;
        sample
    }

    fn object(
        &mut self,
        attributes: &[Attribute],
        rules: &[Validator],
        shape: Shape,
        values: &Json,
    ) -> Members {
        let usable = self.without_unusable(attributes, values);
        let values = usable.as_ref().unwrap_or(values);
        let (builder, holders) = (self.builder, names(&self.place));
        let target = |argument: &Attribute| {
            let path = [&holders[..], std::slice::from_ref(&argument.name)].concat();
            let value = text(&values[&argument.name])?;
            Some(builder.targets.find(builder.object, &path, &value)?.object)
        };
        let siblings = Siblings {
            spec: builder.account.spec,
            attributes,
            rules,
            shape,
            values,
            target: &target,
        };
        let mut chosen = siblings.chosen();
        let key = &builder.resource().key;
        chosen.sort_by_key(|it| rank(it, holders.is_empty() && *key == [&*it.name]));
        let members = chosen.into_iter().map(|argument| {
            let (name, value) = (&argument.name, &values[&argument.name]);
            let is_secret =
                argument.has(Flag::Sensitive) || secrets::is_value_of_secret(name, values);
            let sample = self.within(Step::Attribute(name.clone()), |writer| match value {
                _ if is_secret || value.is_null() => writer.variable(&argument.r#type, is_secret),
                _ => writer.value(
                    &argument.r#type,
                    &argument.validators,
                    shape.child(name),
                    value,
                ),
            });
            (name.clone(), sample)
        });
        members.collect()
    }

    /// None if every value can be used.
    fn without_unusable(&self, attributes: &[Attribute], values: &Json) -> Option<Json> {
        let (here, mut usable) = (steps(&self.place), None);
        for place in self.builder.unusable {
            let Some([Json::String(name), rest @ ..]) = place.strip_prefix(&here[..]) else {
                continue;
            };
            let is_leaf = |it: &Attribute| it.name == *name && !it.r#type.innermost().is_object();
            if rest.is_empty() || attributes.iter().any(is_leaf) {
                usable.get_or_insert_with(|| values.clone())[name] = Json::Null;
            }
        }
        usable
    }

    fn value(&mut self, of: &Type, rules: &[Validator], shape: Shape, value: &Json) -> Sample {
        if matches!(of, Type::Set(_) | Type::Json) {
            self.opaque_from.get_or_insert(self.place.len());
        }
        let element = |writer: &mut Self, step: Step, of: &Type, element: &Json| {
            let is_secret = step
                .name()
                .is_some_and(|key| secrets::is_secret_entry(value, key));
            writer.within(step, |writer| {
                writer.is_under_secret |= is_secret;
                match is_secret && element.is_string() {
                    true => writer.variable(of, true),
                    false => writer.value(of, for_each(rules), shape.element(), element),
                }
            })
        };
        match (of, value) {
            (Type::Json, Json::String(text)) => match text.parse::<Json>() {
                Ok(json) if json.is_object() || json.is_array() || !shape.field.takes_text => {
                    Sample::Encoded(Box::new(self.free_form(&json)))
                }
                _ => self.free_form(value),
            },
            (Type::Dynamic, Json::String(_)) if !shape.field.takes_text => {
                Sample::Encoded(Box::new(self.free_form(value)))
            }
            (Type::List(of) | Type::Set(of), Json::Array(items)) => Sample::List(
                (items.iter().enumerate())
                    .map(|(index, item)| element(self, Step::Index(index), of, item))
                    .collect(),
            ),
            (Type::Map(of), Json::Object(entries)) => Sample::Object(
                (entries.iter())
                    .map(|(key, entry)| {
                        (
                            key.clone(),
                            element(self, Step::Key(key.clone()), of, entry),
                        )
                    })
                    .collect(),
            ),
            (_, Json::Object(_)) if of.is_object() => {
                let attributes = self.builder.account.spec.attributes_of(of);
                Sample::Object(self.object(attributes, rules, shape, value))
            }
            _ => self.free_form(value),
        }
    }

    /// A value that is written whole, but for its secrets.
    fn free_form(&mut self, value: &Json) -> Sample {
        match value {
            Json::Array(items) => Sample::List(
                (items.iter().enumerate())
                    .map(|(index, item)| {
                        self.within(Step::Index(index), |writer| writer.free_form(item))
                    })
                    .collect(),
            ),
            Json::Object(entries) => {
                let members = entries
                    .keys()
                    .map(|key| (key.clone(), self.entry(value, key)));
                Sample::Object(members.collect())
            }
            Json::String(text)
                if self.is_under_secret && !text.is_empty() || self.secrets.are_in(text) =>
            {
                self.variable(&Type::String, true)
            }
            Json::Number(_) if self.is_under_secret => self.variable(&Type::Number, true),
            _ => Sample::Plain(value.clone()),
        }
    }

    fn entry(&mut self, object: &Json, key: &str) -> Sample {
        let (outer, holder) = (self.opaque_from, self.place.len());
        // Terraform follows a path into an object only by plain names.
        let step = match hcl::is_identifier(key) {
            true => Step::Attribute(key.to_owned()),
            false => {
                self.opaque_from.get_or_insert(holder);
                Step::Key(key.to_owned())
            }
        };
        let sample = self.within(step, |writer| {
            writer.is_under_secret |= secrets::is_secret_entry(object, key);
            writer.free_form(&object[key])
        });
        self.opaque_from = outer;
        sample
    }

    fn variable(&mut self, of: &Type, is_secret: bool) -> Sample {
        let (resource, label) = (self.builder.resource(), self.builder.label);
        let words = self.place.iter().map(|step| match step {
            Step::Attribute(name) | Step::Key(name) => snake_text(name),
            Step::Index(index) => index.to_string(),
        });
        let name = format!(
            "{}_{label}_{}",
            resource.name,
            Vec::from_iter(words).join("_")
        );
        let ignored = self.place[..self.opaque_from.unwrap_or(self.place.len())].to_vec();
        if !self.ignored.contains(&ignored) {
            self.ignored.push(ignored);
        }
        self.variables.push(Variable {
            name,
            place: self.place.clone(),
            r#type: type_expression(of),
            outline: Some(outline(self.builder.account.spec, of, DEEPEST_OUTLINE))
                .filter(|it| it != ANY_TEXT),
            is_secret,
        });
        // Its name is written once it is known to be unique.
        Sample::Expression(String::new())
    }
}

/// Parents first, then the name, and what takes several lines last.
fn rank(argument: &Attribute, is_key: bool) -> u8 {
    match &argument.r#type {
        _ if is_key => 1,
        _ if argument.has(Flag::Parameter) && argument.mode == Mode::Required => 0,
        _ if ["name", "title", "username"].contains(&&*argument.name) => 1,
        Type::Json | Type::Dynamic | Type::Map(_) => 4,
        of if of.innermost().is_object() => 4,
        Type::List(_) | Type::Set(_) => 3,
        _ => 2,
    }
}

fn type_expression(of: &Type) -> String {
    match of {
        _ if of.innermost().is_object() => "any".into(),
        Type::List(element) => format!("list({})", type_expression(element)),
        Type::Set(element) => format!("set({})", type_expression(element)),
        Type::Map(element) => format!("map({})", type_expression(element)),
        Type::Dynamic => "any".into(),
        Type::Json => "string".into(),
        scalar => scalar.in_terraform(),
    }
}

/// Such as `{ content = "..." }`. An object shows what it requires, or else its first argument.
fn outline(spec: &Spec, of: &Type, depth: usize) -> String {
    match of {
        Type::List(element) | Type::Set(element) => format!("[{}]", outline(spec, element, depth)),
        Type::Map(element) => format!("{{ KEY = {} }}", outline(spec, element, depth)),
        Type::Object(_) | Type::Shape(_) if depth == 0 => "{ ... }".into(),
        Type::Object(_) | Type::Shape(_) => {
            let all = spec.attributes_of(of);
            let mut shown: Vec<_> = all.iter().filter(|it| it.mode == Mode::Required).collect();
            if shown.is_empty() {
                shown.extend(all.iter().find(|it| it.mode != Mode::Computed));
            }
            let members = shown
                .iter()
                .map(|it| format!("{} = {}", it.name, outline(spec, &it.r#type, depth - 1)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        Type::Integer | Type::Number | Type::Float32 | Type::Float64 => "1".into(),
        Type::Bool => "true".into(),
        Type::String | Type::DateTime | Type::Json | Type::Dynamic => ANY_TEXT.into(),
    }
}

/// The attributes on the way to a place.
fn names(place: &[Step]) -> Names {
    let names = place.iter().filter_map(|step| match step {
        Step::Attribute(name) => Some(name.clone()),
        _ => None,
    });
    names.collect()
}

/// A place as the provider takes and gives it.
pub fn steps(place: &[Step]) -> Vec<Json> {
    let steps = place.iter().map(|step| match step {
        Step::Attribute(name) | Step::Key(name) => json!(name),
        Step::Index(index) => json!(index),
    });
    steps.collect()
}

impl Block {
    /// The arguments as Terraform would evaluate them, with null for each variable.
    pub fn arguments(&self) -> Json {
        let members = self.members.iter();
        members
            .map(|(name, sample)| (name, evaluated(sample)))
            .collect()
    }

    /// Puts an expression in place of a value.
    pub fn replace(&mut self, place: &[Step], expression: String) {
        let mut whole = Sample::Object(std::mem::take(&mut self.members));
        if let Some(sample) = place.iter().try_fold(&mut whole, part) {
            *sample = Sample::Expression(expression);
        }
        if let Sample::Object(members) = whole {
            self.members = members;
        }
    }
}

fn part<'s>(sample: &'s mut Sample, step: &Step) -> Option<&'s mut Sample> {
    match (sample, step) {
        (Sample::Encoded(inner), _) => part(inner, step),
        (Sample::List(items), Step::Index(index)) => items.get_mut(*index),
        (Sample::Object(members), _) => {
            let member = members
                .iter_mut()
                .find(|(name, _)| Some(&**name) == step.name());
            member.map(|(_, sample)| sample)
        }
        _ => None,
    }
}

fn evaluated(sample: &Sample) -> Json {
    match sample {
        Sample::Plain(json) => json.clone(),
        Sample::Encoded(inner) => evaluated(inner).to_string().into(),
        Sample::List(items) => items.iter().map(evaluated).collect(),
        Sample::Object(members) => {
            (members.iter().map(|(name, it)| (name, evaluated(it)))).collect()
        }
        Sample::Expression(_) | Sample::Reference { .. } => Json::Null,
    }
}
