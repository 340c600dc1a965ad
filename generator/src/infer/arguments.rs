//! Makes the fields that fill parameters.

use super::attributes::case::Case;
use super::attributes::{mode, presence, reading, writing};
use super::fields::build;
use super::fields::field::{self, Field, FieldKind, FromParameter, Use};
use super::fields::sides::Sides;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::PARENT_NAME;
use crate::base::words::Words;
use crate::openapi::normalise::Parameter;
use crate::spec::{Mode, Names, Place, Type};

/// An argument that a parameter needs.
#[derive(Clone)]
pub struct Argument {
    pub name: String,
    pub is_required: bool,
    /// It says which object is meant, so it cannot change.
    pub addresses: bool,
}

impl Argument {
    pub fn addressing(name: String) -> Self {
        Self {
            name,
            is_required: true,
            addresses: true,
        }
    }
}

type Shows = for<'d> fn(&Inference<'d>, &[Field<'d>], &str) -> Option<Names>;

const PARENT_SHOWN: &[Rule<Shows>] = &[rule!(
    parent_as_object,
    "responses contain this parent as an object"
)];

/// Makes the argument, in place of any output of its name, and returns the name that it got.
pub fn add<'d>(
    inference: &Inference<'d>,
    fields: &mut Vec<Field<'d>>,
    parameter: &Parameter<'d>,
    argument: &Argument,
) -> String {
    let mut from = FromParameter {
        is_in_path: parameter.place == Place::Path,
        is_shown: false,
        is_sent_in_update: false,
    };
    let mut new = of_parameter(inference, parameter, argument);
    let namesake = fields.iter().position(|field| field.name == new.name);
    let is_argument =
        |field: &Field| mode::of(inference, field) != Mode::Computed && !field.r#type.is_object();
    let is_plain = |field: &Field| {
        field.sides.lead().is_some_and(|schema| schema.is_scalar())
            || !field.r#type.innermost().is_object() && field.r#type != Type::Json
    };
    let index = match namesake {
        Some(index) if is_argument(&fields[index]) => index,
        Some(index) if is_plain(&fields[index]) => {
            let old = Case::new(inference, &fields[index]);
            from.is_shown = true;
            from.is_sent_in_update =
                old.affirms(writing::ALWAYS_SEND) && !old.denies(writing::IN_UPDATE);
            new.kind = FieldKind::Parameter(from);
            (new.wire, new.read_as) = (old.field.wire.clone(), old.field.read_as.clone());
            fields[index] = new;
            index
        }
        _ => {
            if let Some(index) = namesake {
                fields[index].name = field::free_name(fields, &format!("{}_details", new.name));
            }
            new.kind = FieldKind::Parameter(from);
            let addressing = fields.iter().take_while(|field| field.has(Use::Addresses));
            let index = addressing.count();
            fields.insert(index, new);
            index
        }
    };
    // A header's default is sent, so that state says where the object is.
    let is_optional_header = parameter.place == Place::Header && !parameter.required;
    if parameter.place == Place::Path || is_optional_header && argument.addresses {
        let schema = inference.api.schema(&parameter.schema);
        fields[index].fallback = presence::parameter_fallback(inference, &schema);
    }
    let uses = &mut fields[index].uses;
    uses.extend(argument.is_required.then_some(Use::FillsRequired));
    uses.extend(argument.addresses.then_some(Use::Addresses));
    fields[index].name.clone()
}

fn of_parameter<'d>(
    inference: &Inference<'d>,
    parameter: &Parameter<'d>,
    argument: &Argument,
) -> Field<'d> {
    let sides = Sides::of_request(inference.api.schema(&parameter.schema));
    let mut field = build::of_value(inference, &argument.name, &sides);
    let is_text = parameter.place == Place::Path || parameter.schema.node().is_none();
    if field.r#type == Type::Json && is_text {
        (field.r#type, field.typed_by) = (Type::String, None);
    }
    if !parameter.description.is_empty() {
        field.description = parameter.description;
    }
    // An optional parameter's example would put a filter or a switch in ours.
    let example = parameter.example.map(ToString::to_string).or(field.example);
    field.example = example.filter(|_| argument.is_required);
    field
}

/// Where responses show a parent that is not in the item's path, and so not in an import id.
pub fn shown_parent<'d>(
    inference: &Inference<'d>,
    fields: &[Field<'d>],
    name: &str,
) -> Option<Proposal<Names>> {
    inference.first(PARENT_SHOWN, |rule| rule(inference, fields, name))
}

/// `POST /orgs/{org}/repos`, whose repositories have `organization: {login}`.
fn parent_as_object<'d>(
    inference: &Inference<'d>,
    fields: &[Field<'d>],
    name: &str,
) -> Option<Names> {
    let (stem, keys) = match name.strip_suffix("_id") {
        Some(stem) => (stem, Words(&["id"])),
        None => (name, PARENT_NAME),
    };
    let mut parents = fields.iter().filter(|other| {
        other.name.starts_with(stem)
            && !other.is_input()
            && other.r#type.is_object()
            && !Case::new(inference, other).denies(reading::RETURNED)
    });
    parents.find_map(|parent| {
        let child = |name| parent.children.iter().find(|child| child.name == name);
        let key = keys.iter().find_map(child)?;
        Some(vec![parent.wire.clone(), key.wire.clone()])
    })
}
