//! A body that is a union of much the same objects, as one object.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::Value as Json;

use super::build::{self, Object};
use super::field::{self, Field, FieldKind, Presence, Use};
use super::sides::{BySide, Side, Sides};
use crate::infer::attributes::mode::needs_value;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::{Form, Schema};
use crate::spec::Validator;

const FLATTEN: &[Rule<fn(&[Field]) -> bool>] = &[rule!(
    mostly_in_common,
    "the body's variants have most of their properties in common"
)];

/// For fields that [`flattened`] accepts.
pub fn propose(inference: &Inference, fields: &[Field]) -> Option<Proposal<bool>> {
    inference.first(FLATTEN, |rule| rule(fields).then_some(true))
}

/// `oneOf: [{name, port, tag}, {name, port, target_ids}]`.
fn mostly_in_common(fields: &[Field]) -> bool {
    let (variants, outside): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.is_variant());
    let is_written = variants.iter().any(|field| field.is_input());
    let counted = |field: &Field| field.is_input() || !is_written;
    let members: Vec<_> = variants
        .iter()
        .map(|variant| leaves(variant.children.iter(), &counted))
        .collect();
    let in_all = |leaf: &&String| members.iter().all(|member| member.contains(*leaf));
    let is_tagged = variants.iter().any(|field| field.tag().is_some());
    let around = leaves(outside.into_iter(), &counted).len() + usize::from(is_tagged);
    let common = around + members.iter().take(1).flatten().filter(in_all).count();
    let total: usize = members.iter().map(|member| around + member.len()).sum();
    2 * common * members.len() > total
}

/// The paths of the fields that have no children.
fn leaves<'a, 'd: 'a>(
    fields: impl Iterator<Item = &'a Field<'d>>,
    counted: &dyn Fn(&Field) -> bool,
) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for field in fields.filter(|field| counted(field)) {
        let inner = leaves(field.children.iter(), counted);
        found.extend(inner.is_empty().then(|| field.wire.clone()));
        found.extend(inner.iter().map(|leaf| format!("{}.{leaf}", field.wire)));
    }
    found
}

/// The fields of all variants side by side. Fails, with the reason, if they contradict each other.
pub fn flattened<'d>(
    inference: &Inference<'d>,
    fields: &[Field<'d>],
) -> Result<Object<'d>, String> {
    let (variants, outside): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.is_variant());
    let mut members = variants.iter().flat_map(|variant| &variant.children);
    if members.any(Field::is_variant) {
        return Err("a variant has variants of its own".into());
    }
    let mut merged = Vec::new();
    for (index, variant) in variants.iter().enumerate() {
        merge_all(&mut merged, &variant.children, index == 0)?;
    }
    let is_needed_in = |variant: &Field, wire: &str| {
        let mut children = variant.children.iter();
        children.any(|child| child.wire == wire && needs_value(child))
    };
    let holders = |wire: &str| {
        let takes = |child: &Field| child.wire == wire && child.is_input();
        let all = variants
            .iter()
            .filter(|field| field.children.iter().any(takes));
        all.copied().collect::<Vec<_>>()
    };
    for field in &mut merged {
        let holders = holders(&field.wire);
        let selects = holders.len() < variants.len()
            && !holders.is_empty()
            && holders.iter().all(|other| is_needed_in(other, &field.wire));
        field.uses.extend(selects.then_some(Use::Selects));
        if let FieldKind::Property(presence) = &mut field.kind {
            presence.is_at_top = true;
            presence.is_required_in_update |= selects && field.sides.update.is_some();
        }
    }
    let selector = |variant: &&Field| {
        let is_its_own =
            |field: &&Field| is_needed_in(variant, &field.wire) && holders(&field.wire).len() == 1;
        merged
            .iter()
            .find(is_its_own)
            .map(|field| field.wire.clone())
    };
    let selectors: Option<Vec<_>> = variants.iter().map(selector).collect();

    let tag = discriminator(inference, &variants)?;
    let mut fields: Vec<_> = outside
        .into_iter()
        .cloned()
        .chain(tag)
        .chain(merged)
        .collect();
    field::settle_names(&mut fields);
    let rule = selectors.map(|wires| {
        let chosen = fields.iter().filter(|field| wires.contains(&field.wire));
        Validator::ExactlyOneOf(chosen.map(|field| field.name.clone()).collect())
    });
    Ok(Object {
        fields,
        rules: Vec::from_iter(rule),
    })
}

/// Adds one variant's fields. Examples follow the first variant, so that they make a valid body.
fn merge_all<'d>(
    merged: &mut Vec<Field<'d>>,
    fields: &[Field<'d>],
    is_first: bool,
) -> Result<(), String> {
    for known in merged.iter_mut() {
        if fields.iter().all(|field| field.wire != known.wire) {
            make_optional(known);
        }
    }
    for field in fields {
        match merged.iter_mut().find(|known| known.wire == field.wire) {
            Some(known) => merge(known, field)?,
            None if is_first => merged.push(field.clone()),
            None => {
                let mut added = field.clone();
                make_optional(&mut added);
                added.example = None;
                merged.push(added);
            }
        }
    }
    Ok(())
}

fn make_optional(field: &mut Field) {
    // With an example, if an empty one, it is still in the example that needs it.
    if needs_value(field) && field.example.is_none() {
        field.example = Some(Json::Null.to_string());
    }
    if let FieldKind::Property(presence) = &mut field.kind {
        (presence.is_required, presence.is_required_in_update) = (false, false);
    }
}

/// Widens `known` to take whatever `other` does.
fn merge<'d>(known: &mut Field<'d>, other: &Field<'d>) -> Result<(), String> {
    let choices = |field: &Field| {
        let variants = field.children.iter().filter(|field| field.is_variant());
        variants
            .map(|field| field.wire.clone())
            .collect::<BTreeSet<_>>()
    };
    let is_alike = known.r#type == other.r#type
        && known.is_variant() == other.is_variant()
        && choices(known) == choices(other);
    if !is_alike {
        return Err(format!(
            "`{}` has different types in different variants",
            known.name
        ));
    }
    if !known.is_input() && other.is_input() {
        let output = std::mem::replace(known, other.clone());
        merge(known, &output)?;
        known.example = None;
        return Ok(());
    }
    let theirs = other.presence().copied().unwrap_or_default();
    let ours = known.presence().copied().unwrap_or_default();
    make_optional_unless(known, ours, theirs);
    if other.is_input() {
        known.validators = widened(&known.validators, &other.validators);
    }
    let default = |field: &Field<'d>| field.sides.schemas().find_map(|schema| schema.default);
    let has_one_default = default(known) == default(other);
    let is_secret = other.sides.schemas().any(|schema| schema.write_only);
    known.sides = Sides::from_fn(|side| {
        let schema = known.sides[side].as_ref().or(other.sides[side].as_ref())?;
        let theirs = other.sides[side].as_ref().unwrap_or(schema);
        let is_password = theirs.format.as_deref() == Some("password");
        Some(Rc::new(Schema {
            default: schema.default.filter(|_| has_one_default),
            nullable: schema.nullable && theirs.nullable,
            write_only: schema.write_only || is_secret,
            deprecated: schema.deprecated && theirs.deprecated,
            format: if is_password { theirs } else { schema }.format.clone(),
            ..Schema::clone(schema)
        }))
    });
    merge_all(&mut known.children, &other.children, false)?;
    field::settle_names(&mut known.children);
    Ok(())
}

/// Keeps only the requirements that both have.
fn make_optional_unless(field: &mut Field, ours: Presence, theirs: Presence) {
    if !theirs.is_required {
        make_optional(field);
    }
    if let FieldKind::Property(presence) = &mut field.kind {
        presence.is_required_in_update = ours.is_required_in_update && theirs.is_required_in_update;
    }
}

/// The rules that hold for a value of either kind.
fn widened(ours: &[Validator], theirs: &[Validator]) -> Vec<Validator> {
    let each = |rule: &Validator| {
        theirs.iter().find_map(|other| match (rule, other) {
            (Validator::OneOf(some), Validator::OneOf(more)) => {
                let more = more.iter().filter(|choice| !some.contains(choice));
                Some(Validator::OneOf(some.iter().chain(more).cloned().collect()))
            }
            (Validator::Each(some), Validator::Each(more)) => {
                let rules = widened(some, more);
                (!rules.is_empty()).then_some(Validator::Each(rules))
            }
            _ => (rule == other).then(|| rule.clone()),
        })
    };
    ours.iter().filter_map(each).collect()
}

/// The property that tells the variants apart, as an ordinary field.
fn discriminator<'d>(
    inference: &Inference<'d>,
    variants: &[&Field<'d>],
) -> Result<Option<Field<'d>>, String> {
    let tags: Vec<_> = variants.iter().filter_map(|field| field.tag()).collect();
    let (Some(first), Some(tag)) = (variants.first(), tags.first()) else {
        return Ok(None);
    };
    if tags.iter().any(|other| other.property != tag.property) {
        return Err("the variants do not all have the same discriminator property".into());
    }
    let api = inference.api;
    let declared = BySide::from_fn(|side| {
        variants.iter().find_map(|variant| {
            let properties = api.all_properties(variant.sides[side].as_ref()?);
            Some(api.schema(properties.get(&*tag.property)?))
        })
    });
    let values: Vec<Json> = tags
        .iter()
        .filter_map(|tag| tag.value.parse().ok())
        .collect();
    let is_in_all = tags.len() == variants.len();
    let schema = Rc::new(Schema {
        form: match values.first() {
            Some(Json::Bool(_)) => Form::Boolean,
            Some(Json::Number(_)) => Form::Integer,
            _ => Form::String,
        },
        choices: if is_in_all { values } else { Vec::new() },
        node: declared.lead().and_then(|schema| schema.node),
        description: declared.lead().map_or("", |schema| schema.description),
        ..Schema::default()
    });
    // A discriminator need not be among the properties. Where it is, a side without it has none.
    let sides = Sides::from_fn(|side| {
        let has_it = match &declared[side] {
            _ if side == Side::Create => true,
            Some(own) => side.is_response() || !own.read_only,
            None => declared.lead().is_none(),
        };
        (has_it && first.sides[side].is_some()).then(|| schema.clone())
    });
    let presence = Presence {
        around: first.sides.map(Option::is_some),
        is_at_top: true,
        is_required: is_in_all && sides.request().is_some(),
        is_required_in_update: is_in_all && sides.update.is_some(),
        is_quoted_in_update: false,
    };
    Ok(Some(Field {
        kind: FieldKind::Property(presence),
        example: first.tag().map(|tag| tag.value.clone()),
        ..build::of_value(inference, &tag.property, &sides)
    }))
}
