//! Pairs published attributes with fields, and adds the fields that the rules no longer make.

use std::rc::Rc;

use super::baseline::Baseline;
use crate::history::pairing::{self, Pair};
use crate::infer::fields::build;
use crate::infer::fields::field::{self, Field, Use};
use crate::openapi::normalise::{Api, Form, Schema};
use crate::resolve::resolver::decision::as_published;
use crate::resolve::resolver::notes::Resolver;
use crate::spec::{Attribute, Flag, Mode, Names, Type};

/// A pair for each field, in order, and then the attributes that have none.
pub fn pair<'p, 'f, 'd>(
    published: &'p [Attribute],
    fields: &'f [Field<'d>],
) -> Vec<Pair<&'p Attribute, &'f Field<'d>>> {
    let has_wire = |old: &Attribute, field: &Field| old.wire_name() == field.wire;
    let tests: [&dyn Fn(&'p Attribute, &'f Field<'d>) -> bool; 4] = [
        &|old, field| old.name == field.name && has_wire(old, field),
        &|old, field| has_wire(old, field) && old.within == field.within,
        &|old, field| old.tag.is_some() && old.tag.as_ref() == field.tag(),
        // A stated `request_name` replaces the wire name, which responses keep.
        &|old, field| old.name == field.name || old.read_as == [&*field.wire],
    ];
    let is_twin = |old: &Attribute| old.has(Flag::WriteOnly) || old.has(Flag::Local);
    let published = published.iter().filter(|old| !is_twin(old));
    pairing::pair(published.collect(), fields.iter().collect(), &tests)
}

/// Whether the union among `fields` was published with an attribute for each variant.
pub fn had_variants<'d>(
    baseline: &Baseline<'_, 'd>,
    published: &'d [Attribute],
    fields: &[Field<'d>],
) -> bool {
    // Older locks do not mark variants, so they are known by their fields. A variant is often named
    // after one of its own properties, which has that name at the top if the union was flattened.
    let is_unmarked_variant = |old: &'d Attribute, field: &Field| {
        let is_property = field.children.iter().any(|child| child.name == old.name)
            && (baseline.attributes_in(&[old]).iter()).all(|child| child.name != old.name);
        !baseline.has_digests() && field.is_variant() && !is_property
    };
    pair(published, fields).into_iter().any(|(old, field)| {
        old.is_some_and(|old| {
            old.r#type.is_object()
                && (old.has(Flag::Variant)
                    || field.is_some_and(|field| is_unmarked_variant(old, field)))
        })
    })
}

/// The attribute at a published path, and the path of its field if it has one.
pub fn locate<'d>(
    baseline: &Baseline<'_, 'd>,
    mut fields: &[Field],
    path: &[String],
) -> Option<(&'d Attribute, Option<Names>)> {
    let (mut attributes, mut names) = (Vec::new(), Vec::new());
    for name in path {
        let mut pairs = pair(baseline.attributes_in(&attributes), fields).into_iter();
        let (old, field) = pairs.find(|(old, _)| old.is_some_and(|old| old.name == *name))?;
        attributes.extend(old);
        names.push(field.map(|field| field.name.clone()));
        fields = field.map_or(&[], |field| &field.children);
    }
    Some((attributes.pop()?, names.into_iter().collect()))
}

/// Gives `fields` one for each attribute inside `parents` that the API still has. With `keeps_all`,
/// the document does not describe their object, and so cannot have dropped any.
pub fn restore<'d>(
    resolver: &Resolver<'_, 'd>,
    parents: &[&'d Attribute],
    fields: &mut Vec<Field<'d>>,
    keeps_all: bool,
) {
    let Some(baseline) = &resolver.baseline else {
        return;
    };
    let pairs = pair(baseline.attributes_in(parents), fields).into_iter();
    let published: Vec<_> = pairs.map(|(old, _)| old).collect();
    let count = fields.len();
    for (index, old) in published.into_iter().enumerate() {
        let Some(old) = old.filter(|old| index >= count || old.r#type.innermost().is_object())
        else {
            continue;
        };
        let path = [parents, &[old]].concat();
        if index < count {
            // Fields that are shared stay so, unless there is something to add.
            if is_complete(baseline, old, &fields[index]) {
                continue;
            }
            let keeps_all = unfold(resolver, old, &mut fields[index]);
            restore(resolver, &path, &mut fields[index].children, keeps_all);
            continue;
        }
        let is_supported = || match old.mode {
            _ if old.has(Flag::Variant) => false,
            Mode::Computed => baseline.is_declared(&path),
            _ => baseline.is_writable(&path),
        };
        // The digest of an argument says nothing of the properties that only responses have.
        let is_covered =
            || old.mode != Mode::Computed || parents.is_empty() || baseline.has_same_responses();
        if keeps_all || baseline.is_unchanged(parents) && is_covered() || is_supported() {
            let mut field = restored(old, field::free_name(fields, &old.name));
            restore(resolver, &path, &mut field.children, true);
            fields.push(field);
        }
    }
}

/// Whether each attribute inside `old`, at any depth, has its field.
fn is_complete<'d>(baseline: &Baseline<'_, 'd>, old: &'d Attribute, field: &Field) -> bool {
    let published = baseline.attributes_in(&[old]);
    published.is_empty()
        || pair(published, &field.children)
            .into_iter()
            .all(|pair| match pair {
                (Some(old), Some(field)) => is_complete(baseline, old, field),
                (old, _) => old.is_none(),
            })
}

/// Gives children to a field that was published as an object, and is now inferred to be JSON.
/// True if its schema does not say what they are.
fn unfold<'d>(resolver: &Resolver<'_, 'd>, old: &Attribute, field: &mut Field<'d>) -> bool {
    if field.r#type.innermost().is_object() {
        return false;
    }
    let inference = &resolver.inputs.inference;
    let sides = (field.sides).map(|side| narrowed(inference.api, side.as_ref()?, &old.r#type, 0));
    let Some(lead) = sides.lead() else {
        return false;
    };
    let is_open = lead.object().is_none();
    field.children = build::of_nested_object(inference, &field.word, &sides)
        .fields
        .into();
    is_open
}

fn restored<'d>(old: &Attribute, name: String) -> Field<'d> {
    let kind = match old.has(Flag::Variant) {
        true => field::FieldKind::Variant {
            tag: old.tag.clone(),
            is_at_top: false,
        },
        false => field::FieldKind::Added,
    };
    let way = |way: &Names| (!way.is_empty()).then(|| as_published(way.clone()));
    Field {
        r#type: old.r#type.clone(),
        read_as: way(&old.read_as).filter(|_| old.within.is_empty()),
        issued_at: way(&old.issued_at),
        within: old.within.clone(),
        links_to: old.links_to.clone(),
        declared: old.has(Flag::Rest).then(Vec::new),
        uses: vec![Use::OnlyPublished],
        ..Field::bare(old.wire_name(), name, kind)
    }
}

/// If the schema allows values of this type, the part of it that describes the innermost ones.
pub fn narrowed<'d>(
    api: &Api<'d>,
    schema: &Rc<Schema<'d>>,
    of: &Type,
    depth: usize,
) -> Option<Rc<Schema<'d>>> {
    let inside = |handle, of| narrowed(api, &api.schema(handle), of, depth + 1);
    let name = match of {
        Type::String | Type::DateTime => "string",
        Type::Integer => "integer",
        Type::Number | Type::Float32 | Type::Float64 => "number",
        Type::Bool => "boolean",
        Type::List(_) | Type::Set(_) => "array",
        Type::Map(_) | Type::Object(_) | Type::Shape(_) => "object",
        Type::Json | Type::Dynamic => return Some(schema.clone()),
    };
    let allows = |declared: &str| declared == name || declared == "number" && name == "integer";
    let is_allowed = match (&schema.form, of) {
        (Form::Array(items), Type::List(element) | Type::Set(element))
        | (Form::Map(items), Type::Map(element)) => return inside(items, element),
        (Form::Mixed(members), _) if depth < 8 => {
            let found = members.iter().find_map(|member| inside(member, of));
            if found.is_some() {
                return found;
            }
            let listed = schema.node.and_then(|node| node["type"].as_array());
            let mut listed = listed.into_iter().flatten();
            listed.any(|declared| declared.as_str().is_some_and(allows))
        }
        (Form::Object(_), _) => of.is_object(),
        (Form::String, _) => allows("string"),
        (Form::Integer, _) => allows("integer"),
        (Form::Number, _) => allows("number"),
        (Form::Boolean, _) => allows("boolean"),
        (Form::Any, _) => {
            let declared = schema.node.and_then(|node| node["type"].as_str());
            declared.is_none_or(allows)
        }
        _ => false,
    };
    is_allowed.then(|| schema.clone())
}
