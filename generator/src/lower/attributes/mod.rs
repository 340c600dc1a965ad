//! Merges what the create, the update and the responses say about an object into attributes.

mod property;
mod value;
mod variant;

use std::collections::HashSet;
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::{Inputs, evident, examples};
use crate::base::names::{self, Taken, squash};
use crate::openapi::normalise::{Api, Form, Handle, Schema};
use crate::spec::{Attribute, Flag, Mode, Type, Undeclared, Validator};

/// How many inputs and outputs one resource may have before its deepest objects become JSON.
/// Without a bound, schemas that all refer to each other would unfold without end.
const BUDGETS: [usize; 2] = [4_000, 600];
const DEEPEST: usize = 16;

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

/// What a request's schema forbids of the properties that it does not declare.
pub fn undeclared(request: &Schema) -> Option<Undeclared> {
    match request.others {
        _ if request.closed => Some(Undeclared::Forbidden),
        Some("string") => Some(Undeclared::Strings),
        Some("integer" | "number") => Some(Undeclared::Numbers),
        Some("boolean") => Some(Undeclared::Booleans),
        Some("array") => Some(Undeclared::Arrays),
        Some("object") => Some(Undeclared::Objects),
        _ => None,
    }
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
    by_name: Rc<IndexMap<&'d str, Handle<'d>>>,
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

    /// This attempt is over budget and will be made again, so no more need be built.
    fn must_stop(&self, is_output: bool) -> bool {
        self.is_spent(usize::from(is_output)) && self.limits[usize::from(is_output)] > 0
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
            attribute.set(
                Flag::Emptiable,
                sides.update.as_ref().unwrap_or(request).emptiable,
            );
            attribute.server_default = all().find_map(|side| side.default).map(Json::to_string);
        }
        attribute
    }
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
