//! Merges what the create, the update and the responses say about an object into attributes.

use std::collections::HashSet;
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::{Inputs, evident, examples, validators};
use crate::names::{self, Taken, squash};
use crate::normalise::{Api, Form, Handle, Schema, Variant};
use crate::spec::{Attribute, Flag, Mode, Tag, Type, Validator};

/// How many inputs and outputs one resource may have before its deepest objects become JSON.
/// Without a bound, schemas that all refer to each other would unfold without end.
const BUDGETS: [usize; 2] = [4_000, 600];
const DEEPEST: usize = 16;
const KEY_PROPERTIES: [&str; 9] = [
    "id", "uuid", "value", "key", "slug", "name", "login", "username", "code",
];

/// One value as each operation has it.
#[derive(Clone, Default)]
pub struct Sides<'d> {
    pub create: Option<Rc<Schema<'d>>>,
    pub update: Option<Rc<Schema<'d>>>,
    pub read: Option<Rc<Schema<'d>>>,
    /// The create's response.
    pub written: Option<Rc<Schema<'d>>>,
}

impl<'d> Sides<'d> {
    fn all(&self) -> [&Option<Rc<Schema<'d>>>; 4] {
        [&self.create, &self.update, &self.read, &self.written]
    }

    fn from_array([create, update, read, written]: [Option<Rc<Schema<'d>>>; 4]) -> Self {
        Self {
            create,
            update,
            read,
            written,
        }
    }

    fn request(&self) -> Option<&Rc<Schema<'d>>> {
        self.create.as_ref().or(self.update.as_ref())
    }

    /// The side that decides the type.
    fn lead(&self) -> Option<&Rc<Schema<'d>>> {
        self.all().into_iter().flatten().next()
    }
}

/// The attributes of a resource or data source, with the rule that its variants obey.
pub fn of_object<'d>(
    inputs: Inputs<'d>,
    owner: &str,
    sides: &Sides<'d>,
) -> (Vec<Attribute>, Vec<Validator>) {
    within_budget(inputs, |builder| {
        builder
            .within
            .extend(sides.lead().map(|lead| lead.identity));
        builder.object(owner, sides, &Scope::default())
    })
}

/// One attribute for a whole body or a parameter.
pub fn of_value<'d>(inputs: Inputs<'d>, name: &str, sides: &Sides<'d>) -> Attribute {
    within_budget(inputs, |builder| builder.attribute(name, "", sides))
}

fn within_budget<'d, T>(inputs: Inputs<'d>, build: impl Fn(&mut Builder<'d>) -> T) -> T {
    let mut limits = [DEEPEST; 2];
    loop {
        let hashicorp = inputs.file.config.hashicorp.is_some();
        let mut builder = Builder {
            api: inputs.api,
            hashicorp,
            limits,
            counts: [0; 2],
            deepest: [0; 2],
            depth: 0,
            within: Vec::new(),
            degraded: Vec::new(),
        };
        let built = build(&mut builder);
        if let Some(class) = (0..2).find(|class| builder.is_spent(*class) && limits[*class] > 0) {
            limits[class] = builder.deepest[class].min(limits[class]).saturating_sub(1);
            continue;
        }
        inputs.api.untyped.borrow_mut().extend(builder.degraded);
        return built;
    }
}

struct Builder<'d> {
    api: &'d Api<'d>,
    /// Whether names and kinds follow HashiCorp's generator.
    hashicorp: bool,
    /// Each of these three has one entry for inputs and one for outputs.
    limits: [usize; 2],
    counts: [usize; 2],
    deepest: [usize; 2],
    depth: usize,
    within: Vec<usize>,
    degraded: Vec<(&'d Json, String, String)>,
}

/// What a variant leaves to the object around it.
#[derive(Default)]
struct Scope {
    /// Squashed names that the variant does not repeat.
    elsewhere: HashSet<String>,
    /// Sides that are the whole object's, so that they only tell about the variant's properties.
    borrowed: [bool; 4],
    is_variant: bool,
}

/// One side's properties.
#[derive(Default)]
struct Properties<'d> {
    by_name: IndexMap<&'d str, Handle<'d>>,
    required: HashSet<String>,
}

impl<'d> Builder<'d> {
    fn is_spent(&self, class: usize) -> bool {
        self.counts[class] > BUDGETS[class]
    }

    fn object(
        &mut self,
        owner: &str,
        sides: &Sides<'d>,
        scope: &Scope,
    ) -> (Vec<Attribute>, Vec<Validator>) {
        let api = self.api;
        let variants = sides
            .lead()
            .and_then(|lead| lead.object())
            .map(|object| object.variants.clone())
            .unwrap_or_default();
        let properties = sides.all().map(|side| {
            let required = side
                .iter()
                .filter_map(|schema| schema.object())
                .flat_map(|object| object.required.iter().cloned());
            side.as_ref()
                .map(|schema| Properties {
                    by_name: api.all_properties(schema),
                    required: required.collect(),
                })
                .unwrap_or_default()
        });
        let in_variants =
            self.left_to_variants(sides, &variants, self.depth == 0 && !scope.is_variant);
        let mut claimed = HashSet::new();
        let mut attributes = Vec::new();
        for (side, own) in properties
            .iter()
            .enumerate()
            .filter(|(side, _)| !scope.borrowed[*side])
        {
            for wire in own.by_name.keys() {
                let is_elsewhere =
                    scope.elsewhere.contains(&squash(wire)) || in_variants.contains(&squash(wire));
                if !is_elsewhere && !claimed.contains(&(side, *wire)) {
                    attributes.extend(self.property(
                        owner,
                        sides,
                        &properties,
                        side,
                        wire,
                        &mut claimed,
                    ));
                }
            }
        }

        let mut elsewhere: HashSet<_> = attributes
            .iter()
            .map(|attribute| squash(attribute.wire_name()))
            .collect();
        elsewhere.extend(
            scope.elsewhere.iter().cloned().chain(
                variants
                    .iter()
                    .filter_map(|variant| Some(squash(&variant.tag.as_ref()?.0))),
            ),
        );
        attributes.extend(
            variants
                .iter()
                .map(|variant| self.variant(sides, variant, &elsewhere)),
        );
        settle_names(&mut attributes);
        let choices: Vec<_> = attributes
            .iter()
            .filter(|a| a.has(Flag::Variant) && a.mode != Mode::Computed)
            .map(|a| a.name.clone())
            .collect();
        (
            attributes,
            Vec::from_iter((!choices.is_empty()).then_some(Validator::ExactlyOneOf(choices))),
        )
    }

    /// The squashed names of the properties that belong inside variants. At the root, outputs that
    /// every variant has stay outside, since the key is likely to be one of them.
    fn left_to_variants(
        &self,
        sides: &Sides<'d>,
        variants: &[Variant<'d>],
        is_root: bool,
    ) -> HashSet<String> {
        let mut names: HashSet<_> = variants
            .iter()
            .filter_map(|variant| Some(squash(&variant.tag.as_ref()?.0)))
            .collect();
        for (side, schema) in sides
            .all()
            .into_iter()
            .enumerate()
            .filter(|_| !variants.is_empty())
        {
            let Some(object) = schema.as_ref().and_then(|schema| schema.object()) else {
                continue;
            };
            let members: Vec<_> = object
                .variants
                .iter()
                .map(|variant| self.api.all_properties(&self.api.schema(&variant.schema)))
                .collect();
            for (name, handle) in members.iter().flatten() {
                let is_output = side >= 2 || self.api.schema(handle).read_only || *name == "id";
                let is_common =
                    is_root && is_output && members.iter().all(|member| member.contains_key(name));
                if !is_common && !object.properties.contains_key(name) {
                    names.insert(squash(name));
                }
            }
        }
        names
    }

    fn variant(
        &mut self,
        sides: &Sides<'d>,
        variant: &Variant<'d>,
        elsewhere: &HashSet<String>,
    ) -> Attribute {
        let api = self.api;
        let own = api.all_properties(&api.schema(&variant.schema));
        let counterpart = |side: &Option<Rc<Schema<'d>>>| {
            let others = &side.as_ref()?.object()?.variants;
            let likeness = |other: &&Variant<'d>| {
                let shared = api
                    .all_properties(&api.schema(&other.schema))
                    .keys()
                    .filter(|name| own.contains_key(*name))
                    .count();
                (
                    variant.tag.is_some() && other.tag == variant.tag,
                    other.name == variant.name,
                    shared,
                )
            };
            let exact = others
                .iter()
                .find(|other| other.name == variant.name && other.tag == variant.tag);
            exact
                .or_else(|| others.iter().rev().max_by_key(likeness))
                .map(|other| api.schema(&other.schema))
        };
        let matched = sides.all().map(counterpart);
        let borrowed = std::array::from_fn(|side| matched[side].is_none());
        let inner = Sides::from_array(std::array::from_fn(|side| {
            matched[side].clone().or_else(|| sides.all()[side].clone())
        }));
        let name = names::attribute(&variant.name);
        let scope = Scope {
            elsewhere: elsewhere.clone(),
            borrowed,
            is_variant: true,
        };
        let is_input = sides.request().is_some();
        self.counts[usize::from(!is_input)] += 1;

        // A variant that is its own union again would never end.
        let identity = api.schema(&variant.schema).identity;
        let is_endless = self
            .within
            .iter()
            .filter(|other| **other == identity)
            .count()
            > 2
            || self.within.len() > 4 * DEEPEST;
        self.within.push(identity);
        let (children, validators) = if is_endless || self.must_stop(!is_input) {
            Default::default()
        } else {
            self.object(&name, &inner, &scope)
        };
        self.within.pop();
        let is_fixed = is_input && sides.update.is_none() && self.depth == 0;
        let fixed = [Flag::NotInUpdate, Flag::ForcesReplacement]
            .into_iter()
            .filter(|_| is_fixed);
        Attribute {
            flags: fixed.chain([Flag::Variant]).collect(),
            tag: variant.tag.as_ref().map(|(property, value)| Tag {
                property: property.clone(),
                value: value.to_string(),
            }),
            description: evident::description(api.schema(&variant.schema).description),
            validators,
            ..Attribute::new(
                &name,
                Type::Object(children),
                if is_input {
                    Mode::Optional
                } else {
                    Mode::Computed
                },
            )
        }
    }

    /// This attempt is over budget and will be made again, so no more need be built.
    fn must_stop(&self, is_output: bool) -> bool {
        self.is_spent(usize::from(is_output)) && self.limits[usize::from(is_output)] > 0
    }

    /// The attribute for the property `wire`, which the side numbered `first` is the first to have.
    fn property(
        &mut self,
        owner: &str,
        around: &Sides<'d>,
        properties: &[Properties<'d>; 4],
        first: usize,
        wire: &'d str,
        claimed: &mut HashSet<(usize, &'d str)>,
    ) -> Option<Attribute> {
        let api = self.api;
        let spellings: [Option<&'d str>; 4] = std::array::from_fn(|side| {
            let is_free = |name: &&'d str| !claimed.contains(&(side, *name));
            let exact = properties[side]
                .by_name
                .get_key_value(wire)
                .map(|(name, _)| *name);
            let other = || {
                self.other_spelling(wire, &properties[first], &properties[side])
                    .filter(|_| side >= 2 && first < 2)
            };
            exact
                .or_else(other)
                .filter(is_free)
                .filter(|_| side >= first)
        });
        let found: [_; 4] = std::array::from_fn(|side| {
            Some(api.schema(&properties[side].by_name[spellings[side]?]))
        });
        let request = found[..2].iter().flatten().next();
        // Of a boolean, "Read-only." may well say what it switches on.
        let is_stated_output = request.is_some_and(|schema| {
            !matches!(schema.form, Form::Boolean) && evident::is_stated_output(schema.description)
        }) && !properties[first].required.contains(wire);
        let is_read_only = is_stated_output || request.is_some_and(|schema| schema.read_only);
        let is_write_only = found.iter().flatten().any(|schema| schema.write_only);
        let [create, update, read, written] = found.clone();
        let is_writable = |schema: &Rc<Schema>| !is_read_only && !schema.read_only;
        let sides = Sides {
            read: read.filter(|_| !is_write_only).or_else(|| {
                found[first]
                    .clone()
                    .filter(|_| is_read_only && around.read.is_none())
            }),
            written: written
                .filter(|_| !is_write_only)
                .or_else(|| found[first].clone().filter(|_| is_read_only)),
            // An update that takes another kind of value under this name cannot be sent the create's.
            update: update.filter(|update| {
                is_writable(update)
                    && create
                        .as_ref()
                        .is_none_or(|create| is_same_kind(create, update))
            }),
            create: create.filter(is_writable),
        };
        sides.lead()?;

        let mut attribute = self.attribute(wire, owner, &sides);
        let read_name = spellings[2].or(spellings[3]).filter(|name| *name != wire);
        attribute.read_as = read_name
            .map(|name| vec![name.to_owned()])
            .unwrap_or_default();
        // An object that `site_id` refers to is worth having as an output too.
        let keeps_own = |side: usize| {
            side >= 2
                && attribute.reference.is_some()
                && spellings[side].is_some_and(|name| squash(name) != squash(wire))
        };
        claimed.extend(
            (0..4)
                .filter(|side| !keeps_own(*side))
                .filter_map(|side| Some((side, spellings[side]?))),
        );

        let is_required =
            |side: usize| properties[side].required.contains(wire) && found[side].is_some();
        if let Some(request) = sides.request() {
            let required = is_required(0) || around.create.is_none() && is_required(1);
            // Terraform cannot require an argument that may be null.
            attribute.mode = if required && !request.nullable {
                Mode::Required
            } else {
                Mode::Optional
            };
            attribute.set(
                Flag::AlwaysSent,
                required && request.nullable
                    || is_required(1)
                        && (attribute.mode != Mode::Required || attribute.has(Flag::Sensitive)),
            );
            attribute.set(
                Flag::NotInCreate,
                sides.create.is_none() && around.create.is_some(),
            );
            // Inside an object that no update has, the object's own flags say it all.
            if sides.update.is_none() && (around.update.is_some() || self.within.len() <= 1) {
                attribute
                    .flags
                    .extend([Flag::NotInUpdate, Flag::ForcesReplacement]);
            }
        }
        if is_stated_output && found[1].is_some() && evident::is_revision(&attribute.name) {
            attribute.flags.insert(Flag::AlwaysSent);
        }
        attribute.set(Flag::Unread, sides.read.is_none() && around.read.is_some());
        if attribute.mode == Mode::Computed
            && attribute.has(Flag::Unread)
            && attribute.r#type == Type::String
            && evident::is_secret_if_shown_once(&attribute.name)
        {
            attribute.flags.insert(Flag::Sensitive);
        }
        Some(attribute)
    }

    /// The name under which a response gives back what a request calls `wire`.
    fn other_spelling(
        &self,
        wire: &str,
        request: &Properties<'d>,
        response: &Properties<'d>,
    ) -> Option<&'d str> {
        let name = names::snake(wire);
        let referred = name
            .strip_suffix("_id")
            .map(str::to_owned)
            .or_else(|| name.strip_suffix("_ids").map(names::plural));
        let mut candidates = response
            .by_name
            .iter()
            .filter(|(other, _)| !request.by_name.contains_key(*other));
        let spelled = |wanted: &str| {
            candidates
                .clone()
                .find(|(other, _)| squash(other) == squash(wanted))
        };
        let has_id = |handle: &Handle<'d>| {
            let schema = self.api.schema(handle);
            let object = if let Form::Array(items) = &schema.form {
                self.api.schema(items)
            } else {
                schema
            };
            self.api.all_properties(&object).contains_key("id")
        };
        let is_plain_text = |handle: &Handle<'d>| {
            let schema = self.api.schema(handle);
            matches!(schema.form, Form::String) && !schema.write_only
        };
        let payload = || {
            let is_payload =
                |other: &str, handle| evident::is_payload(other) && is_plain_text(handle);
            candidates.clone().find(|(other, handle)| {
                is_payload(other, handle) && is_payload(wire, &request.by_name[wire])
            })
        };
        let found = spelled(&name)
            .or_else(|| spelled(&format!("is_{name}")))
            .or_else(payload);
        found
            .or_else(|| {
                candidates.find(|(other, handle)| {
                    referred
                        .as_ref()
                        .is_some_and(|referred| squash(other) == squash(referred))
                        && has_id(handle)
                })
            })
            .map(|(other, _)| *other)
    }

    fn attribute(&mut self, wire: &str, owner: &str, sides: &Sides<'d>) -> Attribute {
        let is_input = sides.request().is_some();
        self.counts[usize::from(!is_input)] += 1;
        let mut attribute = Attribute::new(
            wire,
            Type::Json,
            if is_input {
                Mode::Optional
            } else {
                Mode::Computed
            },
        );
        attribute.rename(if self.hashicorp {
            names::hashicorp_attribute(wire)
        } else {
            names::attribute(wire)
        });
        (attribute.r#type, attribute.validators) = self.value(&mut attribute, sides, 0);

        let all = || sides.all().into_iter().flatten();
        // Deep in an output, descriptions would be most of a large provider's schema.
        if is_input || self.depth < 3 {
            attribute.description = evident::description(
                all()
                    .map(|side| side.description)
                    .find(|text| !text.is_empty())
                    .unwrap_or_default(),
            );
        }
        let can_be_secret = matches!(attribute.r#type.innermost(), Type::String | Type::Json)
            && all().all(|side| side.choices.is_empty());
        let is_declared =
            all().any(|side| side.write_only || side.format.as_deref() == Some("password"));
        if is_declared || can_be_secret && evident::is_secret(&attribute.name, owner) {
            attribute.flags.insert(Flag::Sensitive);
        }
        if let Some(request) = sides.request() {
            attribute.set(Flag::Deprecated, request.deprecated);
            let element = match &request.form {
                Form::Array(items) => self.api.schema(items),
                _ => request.clone(),
            };
            let of_element = element
                .example
                .filter(|_| attribute.r#type.element().is_some())
                .map(|example| Json::Array(vec![example.clone()]));
            all()
                .find_map(|side| side.example)
                .or(of_element.as_ref())
                .into_iter()
                .for_each(|example| examples::give(&mut attribute, example));
            attribute.format = element
                .format
                .clone()
                .filter(|_| *attribute.r#type.innermost() == Type::String);
            attribute.set(
                Flag::Nullable,
                sides.update.as_ref().unwrap_or(request).nullable,
            );
            attribute.server_default = all().find_map(|side| side.default).map(Json::to_string);
        }
        attribute
    }

    /// The type and validators of a value inside `collections` lists and maps of one attribute.
    fn value(
        &mut self,
        attribute: &mut Attribute,
        sides: &Sides<'d>,
        collections: usize,
    ) -> (Type, Vec<Validator>) {
        let Some(lead) = sides.lead().cloned() else {
            return (Type::Json, Vec::new());
        };
        let is_input = sides.request().is_some();
        let class = usize::from(!is_input);
        let mut degrade = |cause: &str| {
            self.degraded.extend(
                lead.node
                    .map(|node| (node, attribute.wire_name().to_owned(), cause.to_owned())),
            );
            (Type::Json, Vec::new())
        };
        let (of, mut rules) = match &lead.form {
            Form::Any => {
                return degrade(
                    lead.fault
                        .as_deref()
                        .unwrap_or("its schema does not say what it holds"),
                );
            }
            Form::Mixed(_) => return degrade("it may be of several types"),
            Form::Object(_) if self.within.contains(&lead.identity) => {
                return degrade("its schema contains itself");
            }
            Form::Object(_) if self.depth >= self.limits[class] => {
                return degrade("the resource would otherwise have too many attributes");
            }
            // Terraform would make users spell out every attribute of such an object.
            Form::Object(_) if collections > 1 && is_input => {
                return degrade("it has objects in a collection of collections");
            }
            Form::Array(_) | Form::Map(_) if collections > 3 => {
                return degrade("its collections nest too deeply");
            }
            Form::Object(_) => self.nested(attribute, sides, &lead),
            Form::Array(_) | Form::Map(_) => self.collection(attribute, sides, &lead, collections),
            _ => (self.scalar(attribute, sides, &lead), Vec::new()),
        };
        let fits = |read: &Rc<Schema>| match (&lead.form, &read.form) {
            (_, Form::Any | Form::Mixed(_))
            | (Form::Object(_) | Form::Map(_), Form::Object(_) | Form::Map(_))
            | (Form::Array(_), Form::Array(_)) => true,
            _ => {
                lead.is_scalar()
                    && (read.is_scalar()
                        && (of == Type::String
                            || !matches!(read.form, Form::String)
                            || read.choices.is_empty())
                        || attribute.reference.is_some())
            }
        };
        if !sides
            .read
            .as_ref()
            .or(sides.written.as_ref())
            .is_none_or(fits)
        {
            attribute.flags.insert(Flag::Opaque);
        }
        if is_input {
            rules.splice(..0, validators::of_schema(self.api, &lead, &of));
        }
        (of, rules)
    }

    fn nested(
        &mut self,
        attribute: &Attribute,
        sides: &Sides<'d>,
        lead: &Schema<'d>,
    ) -> (Type, Vec<Validator>) {
        let class = usize::from(sides.request().is_none());
        // A side that has it as free-form JSON takes, or gives, whatever the typed side has.
        let typed = |side: &Option<Rc<Schema<'d>>>| {
            side.as_ref().and_then(|own| {
                if own.object().is_some() {
                    Some(own.clone())
                } else {
                    sides.lead().cloned()
                }
            })
        };
        self.depth += 1;
        self.deepest[class] = self.deepest[class].max(self.depth);
        self.within.push(lead.identity);
        let (children, rules) = match self.must_stop(class == 1) {
            true => Default::default(),
            false => self.object(
                &attribute.name,
                &Sides::from_array(sides.all().map(typed)),
                &Scope::default(),
            ),
        };
        self.within.pop();
        self.depth -= 1;
        (Type::Object(children), rules)
    }

    fn collection(
        &mut self,
        attribute: &mut Attribute,
        sides: &Sides<'d>,
        lead: &Schema<'d>,
        collections: usize,
    ) -> (Type, Vec<Validator>) {
        let elements = Sides::from_array(sides.all().map(|side| match &side.as_ref()?.form {
            Form::Array(element) | Form::Map(element) => Some(self.api.schema(element)),
            _ => Some(Rc::default()),
        }));
        let (element, rules) = self.value(attribute, &elements, collections + 1);
        if elements
            .lead()
            .is_some_and(|element| element.format.as_deref() == Some("password"))
        {
            attribute.flags.insert(Flag::Sensitive);
        }
        let of = match lead.form {
            Form::Map(_) => {
                attribute.set(
                    Flag::NullRemovesKeys,
                    elements.update.is_some_and(|element| element.nullable),
                );
                Type::Map(element.into())
            }
            _ if self.hashicorp && lead.format.as_deref() == Some("set") => {
                Type::Set(element.into())
            }
            _ => Type::List(element.into()),
        };
        (
            of,
            Vec::from_iter((!rules.is_empty()).then_some(Validator::Each(rules))),
        )
    }

    fn scalar(&self, attribute: &mut Attribute, sides: &Sides<'d>, lead: &Schema<'d>) -> Type {
        attribute.reference = sides
            .all()
            .into_iter()
            .flatten()
            .find_map(|side| side.expands)
            .map(str::to_owned);
        if let Some(read) = sides
            .read
            .as_ref()
            .or(sides.written.as_ref())
            .filter(|read| read.object().is_some())
        {
            let properties = self.api.all_properties(read);
            let mut keys = KEY_PROPERTIES
                .into_iter()
                .filter_map(|name| Some((name, self.api.schema(properties.get(name)?))))
                .filter(|(_, key)| key.is_scalar());
            let same_type = keys.clone().find(|(_, key)| {
                std::mem::discriminant(&key.form) == std::mem::discriminant(&lead.form)
            });
            attribute.reference = same_type
                .or_else(|| keys.next())
                .map(|(name, _)| name.to_owned());
        }
        // A response's narrower number is what the server keeps.
        let has_format = |format: &str| {
            sides
                .all()
                .into_iter()
                .flatten()
                .any(|side| side.format.as_deref() == Some(format))
        };
        match lead.form {
            Form::Integer => Type::Integer,
            Form::Boolean => Type::Bool,
            Form::Number if has_format("float") => Type::Float32,
            Form::Number if has_format("double") => Type::Float64,
            Form::Number => Type::Number,
            _ if has_format("date-time") => Type::DateTime,
            _ => Type::String,
        }
    }
}

fn is_same_kind(a: &Schema, b: &Schema) -> bool {
    let kind = |schema: &Schema| match schema.form {
        Form::Any | Form::Mixed(_) => None,
        Form::Array(_) => Some(0),
        Form::Object(_) | Form::Map(_) => Some(1),
        _ => Some(2),
    };
    kind(a).zip(kind(b)).is_none_or(|(a, b)| a == b)
}

/// Makes names unique. Who keeps a name does not depend on the document's order: an input before
/// an output, then the property that is spelled that way already.
fn settle_names(attributes: &mut [Attribute]) {
    let mut order: Vec<_> = attributes.iter_mut().collect();
    order.sort_by(|a, b| {
        let rank = |a: &Attribute| {
            (
                a.has(Flag::Variant),
                a.mode == Mode::Computed,
                a.wire.is_some(),
            )
        };
        rank(a)
            .cmp(&rank(b))
            .then_with(|| a.wire_name().cmp(b.wire_name()))
    });
    let mut taken = Taken::default();
    let clashing: Vec<_> = order
        .into_iter()
        .filter(|attribute| {
            taken.contains(&attribute.name) || taken.claim(&attribute.name).is_empty()
        })
        .collect();
    for attribute in clashing {
        attribute.rename(taken.claim(&attribute.name));
    }
}
