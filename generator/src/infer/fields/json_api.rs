//! A JSON:API resource object, with its attributes and relationships at the top.

use std::rc::Rc;

use serde_json::Value as Json;

use super::field::{self, Children, Field, FieldKind, Presence};
use super::sides::Sides;
use crate::base::names;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::Schema;
use crate::spec::{Names, Type};

const ATTRIBUTES: &str = "attributes";
const RELATIONSHIPS: &str = "relationships";
/// All that the standard allows in a resource object.
const MEMBERS: [&str; 7] = [
    "type",
    "id",
    "lid",
    ATTRIBUTES,
    RELATIONSHIPS,
    "links",
    "meta",
];

const JSON_API: &[Rule<fn(&[Field]) -> bool>] = &[rule!(
    resource_object,
    "the body is a JSON:API resource object"
)];

const TYPE_NAME: &[Rule<fn(&Field) -> Option<Json>>] = &[rule!(
    type_name,
    "the property is the JSON:API `type`, which has one value"
)];

pub fn propose(inference: &Inference, fields: &[Field]) -> Option<Proposal<bool>> {
    inference.first(JSON_API, |rule| rule(fields).then_some(true))
}

/// `{type, id, attributes: {...}, relationships: {...}}`, and nothing else.
fn resource_object(fields: &[Field]) -> bool {
    can_lift(fields)
        && fields.iter().any(|field| field.wire == "type")
        && fields.iter().all(|field| MEMBERS.contains(&&*field.wire))
}

pub fn can_lift(fields: &[Field]) -> bool {
    // A map of further properties stands for those of its own object, wherever it is put.
    let mut members = fields
        .iter()
        .filter(|field| is_holder(field))
        .flat_map(|field| &field.children);
    fields.iter().any(is_holder) && members.all(|field| field.declared.is_none())
}

fn is_holder(field: &Field) -> bool {
    [ATTRIBUTES, RELATIONSHIPS].contains(&&*field.wire)
        && field.r#type.is_object()
        && !field.children.iter().any(Field::is_variant)
}

/// The object's `type` becomes a constant, or goes if nothing is sent.
pub fn lift(inference: &Inference, fields: &mut Vec<Field>) {
    let (holders, mut kept): (Vec<_>, Vec<_>) =
        std::mem::take(fields).into_iter().partition(is_holder);
    kept.retain(|field| field.wire != "type" || field.is_input());
    let mut lifted = Vec::new();
    for holder in &holders {
        for child in &holder.children {
            let link = (holder.wire == RELATIONSHIPS)
                .then(|| link(child))
                .flatten();
            lifted.push(placed(link.unwrap_or_else(|| child.clone()), holder));
        }
    }
    field::settle_names(&mut lifted);
    // The object's own `id` keeps its name, and its `type` gives way to an attribute's.
    for field in &mut lifted {
        if field.name != "type" && kept.iter().any(|other| other.name == field.name) {
            field.name = format!("{}_{}", field.within.join("_"), field.name);
        }
    }
    if let Some(own) = kept.iter_mut().find(|field| field.wire == "type") {
        own.constant = inference.first(TYPE_NAME, |rule| rule(own));
        if lifted.iter().any(|field| field.name == own.name) {
            own.name = field::free_name(&lifted, "resource_type");
        }
    }
    *fields = kept;
    fields.append(&mut lifted);
}

/// `enum: [articles]`, or else a default or an example.
fn type_name(field: &Field) -> Option<Json> {
    let schemas = field.sides.schemas();
    let only = schemas
        .clone()
        .find_map(|schema| match &schema.choices[..] {
            [only] => Some(only.clone()),
            _ => None,
        });
    let is_open = schemas.clone().all(|schema| schema.choices.is_empty());
    let example = || field.example.as_ref()?.parse().ok();
    let shown = schemas
        .clone()
        .find_map(|schema| schema.default.or(schema.example));
    let shown = shown.cloned().or_else(example).filter(|_| is_open);
    only.or(shown).filter(Json::is_string)
}

/// A holder's child as a field at the top.
fn placed<'d>(mut field: Field<'d>, holder: &Field<'d>) -> Field<'d> {
    let outer = holder.presence().copied().unwrap_or_default();
    if let FieldKind::Property(presence) = &mut field.kind {
        let is_created = field.sides.create.is_some() || !outer.around.create;
        *presence = Presence {
            around: outer.around,
            is_at_top: true,
            is_required: presence.is_required
                && is_created
                && (outer.is_required || holder.wire == ATTRIBUTES),
            ..*presence
        };
    }
    field.within = vec![holder.wire.clone()];
    field.owner.clone_from(&holder.owner);
    field
}

/// `author: {data: {type, id}}` as `author_id`. One that may lead to several types is left whole.
fn link<'d>(relationship: &Field<'d>) -> Option<Field<'d>> {
    let child = |parent: &'_ Field<'d>, wire: &str| -> Option<Field<'d>> {
        parent
            .children
            .iter()
            .find(|field| field.wire == wire)
            .cloned()
    };
    let data = child(relationship, "data")?;
    let id = child(&data, "id").filter(|id| id.r#type.can_be_key())?;
    let target = child(&data, "type").and_then(|field| type_name(&field));
    let target = target.and_then(|name| name.as_str().map(str::to_owned));
    if relationship.is_input() && (target.is_none() || !id.is_input()) {
        return None;
    }
    let (name, value) = match &data.r#type {
        Type::Object(_) => {
            let sides = Sides::from_fn(|side| {
                Some(Rc::new(Schema {
                    nullable: data.sides[side].as_ref()?.nullable,
                    ..Schema::clone(id.sides[side].as_ref()?)
                }))
            });
            (format!("{}_id", relationship.word), Field { sides, ..id })
        }
        Type::List(element) if element.is_object() => {
            let ids = Field {
                r#type: Type::List(id.r#type.into()),
                elements: vec![id.sides],
                children: Children::default(),
                validators: Vec::new(),
                ..data
            };
            (format!("{}_ids", names::singular(&relationship.word)), ids)
        }
        _ => return None,
    };
    Some(Field {
        wire: relationship.wire.clone(),
        word: name.clone(),
        name,
        kind: relationship.kind.clone(),
        description: relationship.description,
        // Another object's id in the document's example would be nobody's.
        example: None,
        read_as: None,
        links_to: Some(target.unwrap_or_default()),
        ..value
    })
}

/// Where responses hold a lifted field, given what they call it inside its holder.
pub fn way_in_response(field: &Field, inside: &[String]) -> Names {
    let mut way = field.within.clone();
    match inside {
        [] => way.push(field.wire.clone()),
        _ => way.extend_from_slice(inside),
    }
    way.extend(field.links_to.is_some().then(|| "data".to_owned()));
    way
}
