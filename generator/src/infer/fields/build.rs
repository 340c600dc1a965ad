//! Walks an object's schemas on every side at once, and makes a field of each property.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::budget::{Budget, DEEPEST};
use super::field::{Children, Field, FieldKind, Presence, free_name, settle_names};
use super::interned::{InternedObject, ObjectKey};
use super::marks::{self, Marked};
use super::pairing::{Pairing, says_output, usable_sides};
use super::sides::{BySide, Side, Sides};
use super::types::{self, Outline, Value};
use super::{details, examples, properties, unions, validators};
use crate::base::names::{self, squash};
use crate::base::words::is_same_name;
use crate::infer::rule::{Dialect, Inference};
use crate::openapi::normalise::{Form, Schema, Variant};
use crate::spec::{Tag, Type, Validator};

/// How many inputs and outputs one resource may have before its deepest objects become JSON.
const MOST_INPUTS: usize = 4_000;
const MOST_OUTPUTS: usize = 600;
/// Deeper in an output, descriptions would be most of a large provider's schema.
const DEEPEST_DESCRIBED: usize = 2;

/// An object's fields, with the rule that its variants obey.
#[derive(Default)]
pub struct Object<'d> {
    pub fields: Vec<Field<'d>>,
    pub rules: Vec<Validator>,
}

pub fn of_object<'d>(inference: &Inference<'d>, owner: &str, sides: &Sides<'d>) -> Object<'d> {
    within_budget(inference, |walk| {
        walk.within.extend(sides.lead().map(|lead| lead.identity));
        walk.object(owner, sides, &Scope::default())
    })
}

/// The same for an object that is the value of an attribute.
pub fn of_nested_object<'d>(
    inference: &Inference<'d>,
    owner: &str,
    sides: &Sides<'d>,
) -> Object<'d> {
    within_budget(inference, |walk| {
        walk.depth = 1;
        walk.within = vec![0, sides.lead().map_or(0, |lead| lead.identity)];
        walk.object(owner, sides, &Scope::default())
    })
}

/// One field for a whole body or a parameter.
pub fn of_value<'d>(inference: &Inference<'d>, wire: &str, sides: &Sides<'d>) -> Field<'d> {
    within_budget(inference, |walk| {
        walk.field(wire, "", FieldKind::Value, sides.clone())
    })
}

/// The first walk finds the depth that fits. If that is less than it began with, what it built is
/// too deep, and is built again.
fn within_budget<'d, T>(inference: &Inference<'d>, build: impl Fn(&mut Walk<'_, 'd>) -> T) -> T {
    let (mut input_limit, mut output_limit) = (DEEPEST, DEEPEST);
    loop {
        let mut walk = Walk {
            inference,
            inputs: Budget::new(MOST_INPUTS, input_limit),
            outputs: Budget::new(MOST_OUTPUTS, output_limit),
            depth: 0,
            is_in_output: false,
            within: Vec::new(),
            seen: Vec::new(),
        };
        let built = build(&mut walk);
        // Inputs hold outputs, so the count of those is right only once the inputs fit.
        if walk.inputs.limit < input_limit {
            input_limit = walk.inputs.limit;
        } else if walk.outputs.limit < output_limit {
            output_limit = walk.outputs.limit;
        } else {
            return built;
        }
    }
}

struct Walk<'a, 'd> {
    inference: &'a Inference<'d>,
    inputs: Budget,
    outputs: Budget,
    depth: usize,
    /// No request has the nested object that is being built.
    is_in_output: bool,
    /// The identities of the objects around it.
    within: Vec<usize>,
    /// The identities of all objects that were met, in order.
    seen: Vec<usize>,
}

/// What a variant leaves to the object around it.
#[derive(Default)]
struct Scope {
    /// Squashed names that the variant does not repeat.
    elsewhere: HashSet<String>,
    /// Sides that are the whole object's, so that they only tell about the variant's properties.
    borrowed: BySide<bool>,
    is_variant: bool,
}

impl<'d> Walk<'_, 'd> {
    fn budget(&mut self, sides: &Sides) -> &mut Budget {
        match sides.request() {
            Some(_) => &mut self.inputs,
            None => &mut self.outputs,
        }
    }

    /// An output directly inside an input is there whatever the limit for outputs.
    fn count(&mut self, sides: &Sides) {
        let is_limited = sides.request().is_some() || self.is_in_output;
        let level = if is_limited { self.depth } else { 0 };
        self.budget(sides).add(level, 1);
    }

    fn object(&mut self, owner: &str, sides: &Sides<'d>, scope: &Scope) -> Object<'d> {
        let inference = self.inference;
        let lead = sides.lead().and_then(|lead| lead.object());
        let variants = lead.map_or(&[][..], |object| &object.variants);
        let is_root = self.depth == 0 && !scope.is_variant;
        let mut skipped = unions::left_to_variants(inference, sides, variants, is_root);
        skipped.extend(scope.elsewhere.iter().cloned());
        let properties = sides.map(|side| {
            side.as_ref()
                .map(|schema| properties::of(inference, schema))
        });
        let mut pairing = Pairing {
            owner,
            sides,
            properties: properties.map(|found| found.clone().unwrap_or_default()),
            claimed: foldhash::HashSet::default(),
        };
        let mut fields = Vec::new();
        for side in Side::ALL.into_iter().filter(|side| !scope.borrowed[*side]) {
            for wire in properties[side]
                .iter()
                .flat_map(|properties| properties.keys())
            {
                let is_skipped = !skipped.is_empty() && skipped.contains(&squash(wire));
                if !is_skipped && !pairing.claimed.contains(&(side, *wire)) {
                    let field = self.property(&mut pairing, side, wire);
                    let details = field
                        .as_ref()
                        .and_then(|field| self.details(&pairing, field));
                    fields.extend(field.into_iter().chain(details));
                }
            }
        }
        if !variants.is_empty() {
            let elsewhere = fields.iter().map(|field| squash(&field.wire));
            let elsewhere = elsewhere
                .chain(scope.elsewhere.iter().cloned())
                .chain(unions::tag_names(variants))
                .collect();
            for variant in variants {
                fields.push(self.variant(sides, variant, &elsewhere));
            }
        }
        settle_names(&mut fields);
        if variants.is_empty() && !scope.is_variant {
            fields.extend(self.rest(&pairing, &fields));
        }
        let choices: Vec<_> = fields
            .iter()
            .filter(|field| field.is_variant() && field.is_input())
            .map(|field| field.name.clone())
            .collect();
        let choices = match sides.lead().and_then(|lead| lead.file_contents()) {
            Some(contents) => contents.map(String::from).into(),
            None => choices,
        };
        let rule = (!choices.is_empty()).then_some(Validator::ExactlyOneOf(choices));
        Object {
            fields,
            rules: Vec::from_iter(rule),
        }
    }

    /// The map for an object that has `additionalProperties` of some type beside its `properties`.
    fn rest(&mut self, pairing: &Pairing<'_, 'd>, fields: &[Field]) -> Option<Field<'d>> {
        let api = self.inference.api;
        let sides = pairing.sides.map(|side| {
            let values = side.as_ref()?.object()?.rest.clone()?;
            let is_typed = !matches!(api.schema(&values).form, Form::Any);
            is_typed.then(|| {
                Rc::new(Schema {
                    form: Form::Map(values),
                    description: "Further properties, by name.",
                    ..Schema::default()
                })
            })
        });
        sides.lead()?;
        let presence = Presence {
            around: pairing.sides.map(Option::is_some),
            is_at_top: self.within.len() <= 1,
            ..Presence::default()
        };
        let name = free_name(fields, "additional_properties");
        let declared = Side::ALL
            .iter()
            .flat_map(|side| pairing.properties[*side].keys());
        let declared: BTreeSet<_> = declared.map(|wire| (*wire).to_owned()).collect();
        Some(Field {
            declared: Some(declared.into_iter().collect()),
            ..self.field(&name, pairing.owner, FieldKind::Property(presence), sides)
        })
    }

    /// The field for the property `wire`, which `first` is the first side to have.
    fn property(
        &mut self,
        pairing: &mut Pairing<'_, 'd>,
        first: Side,
        wire: &'d str,
    ) -> Option<Field<'d>> {
        let api = self.inference.api;
        let respelled =
            BySide::from_fn(|side| pairing.respelling(self.inference, first, side, wire));
        let spellings = BySide::from_fn(|side| {
            let exact = pairing.properties[side].contains_key(wire).then_some(wire);
            let name = exact.or(respelled[side].map(|other| other.value))?;
            (side >= first && !pairing.claimed.contains(&(side, name))).then_some(name)
        });
        let mut found = Sides::from_fn(|side| {
            Some(api.schema(pairing.properties[side].get(spellings[side]?)?))
        });
        let marked = Marked {
            api,
            object: pairing.sides[first].as_ref()?,
            owner: pairing.owner,
            wire,
            is_nested: self.depth > 0,
        };
        let unmarked_by = marks::overrule(self.inference, &marked, &mut found);
        let is_stated_output = found.request().is_some_and(|schema| says_output(schema))
            && !pairing.requires(first, wire);
        let is_required = |side| pairing.requires(side, wire) && found[side].is_some();
        let around = pairing.sides.map(Option::is_some);
        let presence = Presence {
            around,
            is_at_top: self.within.len() <= 1,
            is_required: is_required(Side::Create) || !around.create && is_required(Side::Update),
            is_required_in_update: is_required(Side::Update),
            is_quoted_in_update: is_stated_output && found.update.is_some(),
        };
        let sides = usable_sides(wire, &found, first, is_stated_output, around.read);
        sides.lead()?;

        let mut field = self.field(wire, pairing.owner, FieldKind::Property(presence), sides);
        let object = pairing.sides[first].as_ref();
        let referred = object.and_then(|schema| properties::ground(self.inference, schema, wire));
        field.typed_by = referred.or(field.typed_by);
        field.unmarked_by = unmarked_by;
        let shown = [Side::Read, Side::Written]
            .into_iter()
            .find(|side| spellings[*side].is_some());
        field.read_as = shown
            .and_then(|side| respelled[side])
            .map(|other| other.map(|name| vec![name.to_owned()]));
        for side in Side::ALL {
            // An object that `site_id` refers to is worth having as an output too.
            let is_own_output =
                |name: &&str| field.reference.is_some() && !is_same_name(name, wire);
            let name = spellings[side].filter(|name| !is_own_output(name));
            pairing.claimed.extend(name.map(|name| (side, name)));
        }
        Some(field)
    }

    /// The output `NAME_details`, for what responses hold under an argument's name besides its value.
    fn details(&mut self, pairing: &Pairing<'_, 'd>, argument: &Field<'d>) -> Option<Field<'d>> {
        let shown_as = argument.response_wire();
        // What is read under another name is an output of that name already.
        if !is_same_name(shown_as, &argument.wire) {
            return None;
        }
        let ground = details::propose(self.inference, argument)?;
        let name = format!("{}_details", argument.name);
        let mut declared = Side::ALL
            .iter()
            .flat_map(|side| pairing.properties[*side].keys());
        if declared.any(|wire| is_same_name(wire, &name)) {
            return None;
        }
        let sides =
            Sides::from_fn(|side| argument.sides[side].clone().filter(|_| side.is_response()));
        let presence = Presence {
            is_required: false,
            is_required_in_update: false,
            ..*argument.presence()?
        };
        Some(Field {
            wire: name.clone(),
            name,
            read_as: Some(ground.with(vec![shown_as.to_owned()])),
            ..self.field(
                shown_as,
                pairing.owner,
                FieldKind::Property(presence),
                sides,
            )
        })
    }

    fn field(&mut self, wire: &str, owner: &str, kind: FieldKind, sides: Sides<'d>) -> Field<'d> {
        self.count(&sides);
        let name = match self.inference.dialect {
            Dialect::Tfsmith => names::attribute(wire),
            Dialect::Hashicorp => names::hashicorp_attribute(wire),
        };
        let mut field = Field::bare(wire, name, kind);
        field.owner = owner.to_owned();
        (field.r#type, field.validators) = self.value(&mut field, &sides);
        if sides.request().is_some() || self.depth <= DEEPEST_DESCRIBED {
            let mut texts = sides.schemas().map(|schema| schema.description);
            field.description = texts.find(|text| !text.is_empty()).unwrap_or_default();
        }
        field.sides = sides;
        examples::take_own(self.inference.api, &mut field);
        field.format = field
            .format
            .take()
            .or(types::implied_format(self.inference.api, &field));
        field
    }

    /// The type and validators of the field, or of the elements that it has been followed to.
    fn value(&mut self, field: &mut Field<'d>, sides: &Sides<'d>) -> (Type, Vec<Validator>) {
        let Some(lead) = sides.lead() else {
            return (Type::Json, Vec::new());
        };
        self.seen.extend(lead.object().map(|_| lead.identity));
        let limit = self.budget(sides).limit;
        let value = Value {
            api: self.inference.api,
            sides,
            lead,
            collections: field.elements.len(),
            within: &self.within,
            is_too_deep: self.depth >= limit,
        };
        let outline = types::outline(self.inference, &value);
        field.typed_by = outline.as_ref().map(|outline| outline.with(()));
        let (of, mut rules) = match outline.map_or(Outline::Json, |outline| outline.value) {
            Outline::Json => return (Type::Json, Vec::new()),
            Outline::Object => (Type::Object(Vec::new()), self.nested(field, sides, lead)),
            Outline::Map => self.collection(field, sides, Type::Map),
            Outline::List if self.is_set(lead) => self.collection(field, sides, Type::Set),
            Outline::List => self.collection(field, sides, Type::List),
            Outline::Scalar(of) => {
                field.reference = types::reference(self.inference, sides);
                (of, Vec::new())
            }
        };
        if sides.request().is_some() {
            rules.splice(..0, validators::of_schema(self.inference.api, lead, &of));
        }
        (of, rules)
    }

    fn is_set(&self, array: &Schema) -> bool {
        self.inference.dialect == Dialect::Hashicorp && array.format.as_deref() == Some("set")
    }

    /// Gives the field its children, and returns their rules.
    fn nested(
        &mut self,
        field: &mut Field<'d>,
        sides: &Sides<'d>,
        lead: &Rc<Schema<'d>>,
    ) -> Vec<Validator> {
        // A side that has it as free-form JSON takes, or gives, whatever the typed side has.
        let typed = sides.map(|side| {
            let own = side.as_ref()?;
            Some(own.object().map_or(lead, |_| own).clone())
        });
        self.depth += 1;
        let was_in_output = std::mem::replace(&mut self.is_in_output, sides.request().is_none());
        let mut rules = Vec::new();
        if self.is_in_output {
            field.children = self.output_object(&field.word, typed, lead.identity);
        } else {
            let object = self.inner_object(&field.word, &typed, lead.identity, &Scope::default());
            (field.children, rules) = (object.fields.into(), object.rules);
        }
        self.is_in_output = was_in_output;
        self.depth -= 1;
        rules
    }

    /// The fields of a nested object that only responses have. They are built once for each schema.
    fn output_object(&mut self, owner: &str, sides: Sides<'d>, identity: usize) -> Children<'d> {
        let address = |side: &Option<Rc<Schema>>| {
            side.as_ref()
                .map_or(0, |schema| Rc::as_ptr(schema) as usize)
        };
        let key = ObjectKey {
            schemas: [&sides.read, &sides.written].map(address),
            owner: owner.to_owned(),
            depth: self.depth,
            limit: self.outputs.limit,
            is_at_top: self.within.is_empty(),
        };
        let known = self.inference.objects.borrow().get(&key).cloned();
        if let Some(known) = known.filter(|known| !self.is_within_any(&known.identities)) {
            for (level, count) in known
                .counts
                .into_iter()
                .enumerate()
                .filter(|(_, count)| *count > 0)
            {
                self.outputs.add(level, count);
            }
            self.seen.extend(&known.identities);
            return known.children.clone();
        }
        let (before, start) = (self.outputs.counts, self.seen.len());
        let children = Children::from(
            self.inner_object(owner, &sides, identity, &Scope::default())
                .fields,
        );
        let identities = Vec::from_iter(BTreeSet::from_iter(self.seen[start..].iter().copied()));
        if self.outputs.limit == key.limit && !self.is_within_any(&identities) {
            let object = InternedObject {
                children: children.clone(),
                counts: std::array::from_fn(|level| self.outputs.counts[level] - before[level]),
                identities,
                _sides: sides,
            };
            self.inference
                .objects
                .borrow_mut()
                .insert(key, object.into());
        }
        children
    }

    fn is_within_any(&self, sorted_identities: &[usize]) -> bool {
        (self.within.iter()).any(|outer| sorted_identities.binary_search(outer).is_ok())
    }

    fn inner_object(
        &mut self,
        owner: &str,
        sides: &Sides<'d>,
        identity: usize,
        scope: &Scope,
    ) -> Object<'d> {
        // The limit has fallen below this object, so it will be built again.
        if self.depth > self.budget(sides).limit && (self.is_in_output || sides.request().is_some())
        {
            return Object::default();
        }
        self.within.push(identity);
        let object = self.object(owner, sides, scope);
        self.within.pop();
        object
    }

    fn collection(
        &mut self,
        field: &mut Field<'d>,
        sides: &Sides<'d>,
        of: fn(Box<Type>) -> Type,
    ) -> (Type, Vec<Validator>) {
        let api = self.inference.api;
        let elements = sides.map(|side| match &side.as_ref()?.form {
            Form::Array(element) | Form::Map(element) => Some(api.schema(element)),
            _ => Some(Rc::default()),
        });
        field.elements.push(elements.clone());
        let (element, rules) = self.value(field, &elements);
        let each = (!rules.is_empty()).then_some(Validator::Each(rules));
        (of(element.into()), Vec::from_iter(each))
    }

    fn variant(
        &mut self,
        around: &Sides<'d>,
        variant: &Variant<'d>,
        elsewhere: &HashSet<String>,
    ) -> Field<'d> {
        let api = self.inference.api;
        let matched = around.map(|side| unions::counterpart(api, variant, side.as_ref()?));
        let sides = Sides::from_fn(|side| matched[side].clone().or_else(|| around[side].clone()));
        let scope = Scope {
            elsewhere: elsewhere.clone(),
            borrowed: matched.map(Option::is_none),
            is_variant: true,
        };
        self.count(&sides);
        let (name, schema) = (names::attribute(&variant.name), api.schema(&variant.schema));
        self.seen.push(schema.identity);
        // A variant that is its own union again would never end.
        let repeats = self
            .within
            .iter()
            .filter(|index| **index == schema.identity);
        let object = match repeats.count() > 2 || self.within.len() > 4 * DEEPEST {
            true => Object::default(),
            false => self.inner_object(&name, &sides, schema.identity, &scope),
        };
        let kind = FieldKind::Variant {
            tag: variant.tag.as_ref().map(|(property, value)| Tag {
                property: property.clone(),
                value: value.to_string(),
            }),
            is_at_top: self.depth == 0,
        };
        Field {
            sides,
            r#type: Type::Object(Vec::new()),
            children: object.fields.into(),
            validators: object.rules,
            description: schema.description,
            ..Field::bare(&name, name.clone(), kind)
        }
    }
}
