//! The type of a value.

use super::field::Field;
use super::sides::Sides;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{REFERENCE, SWITCHED_ON};
use crate::openapi::normalise::{Api, Form, Schema};
use crate::spec::Type;

/// A value, and where it lies in its resource.
pub struct Value<'a, 'd> {
    pub api: &'a Api<'d>,
    pub sides: &'a Sides<'d>,
    pub lead: &'a Schema<'d>,
    /// How many lists and maps of one attribute are around it.
    pub collections: usize,
    /// The identities of the objects around it.
    pub within: &'a [usize],
    /// The resource has no room for an object at this depth.
    pub is_too_deep: bool,
}

#[derive(Clone)]
pub enum Outline {
    Object,
    List,
    Map,
    Scalar(Type),
    /// Any JSON. Resolving makes it dynamic where it can be, and a string of JSON elsewhere.
    Json,
}

const TYPE: &[Rule<fn(&Value) -> Option<Outline>>] = &[
    rule!(free_form, "the schema does not say what the value holds"),
    rule!(
        number_or_text,
        "the value is a number or a string, as decimals often are"
    ),
    rule!(several_types, "the value may be of several types"),
    rule!(contains_itself, "the schema contains itself"),
    rule!(
        over_budget,
        "the resource would otherwise have too many attributes"
    ),
    rule!(
        objects_in_nested_collections,
        "the value has objects in a collection of collections"
    ),
    rule!(deep_collections, "the value's collections nest too deeply"),
    rule!(declared_type, keyword "type", "the schema declares this type"),
];

type Refers = for<'d> fn(&Api<'d>, &Sides<'d>) -> Option<&'static str>;

const REFERS: &[Rule<Refers>] = &[
    rule!(
        switch_read_as_object,
        "requests have a boolean, and responses have an object that holds the boolean"
    ),
    rule!(
        key_of_object_read,
        "requests have a key, and responses have the object with that key"
    ),
    rule!(expandable, "responses may have an id or the whole object"),
];

pub fn outline(inference: &Inference, value: &Value) -> Option<Proposal<Outline>> {
    inference.first(TYPE, |rule| rule(value))
}

/// For a scalar that responses give as an object, the property that holds it there.
pub fn reference<'d>(
    inference: &Inference<'d>,
    sides: &Sides<'d>,
) -> Option<Proposal<&'static str>> {
    inference.first(REFERS, |rule| rule(inference.api, sides))
}

/// `{}`, or `{type: object}` with no properties.
fn free_form(value: &Value) -> Option<Outline> {
    matches!(value.lead.form, Form::Any).then_some(Outline::Json)
}

/// `anyOf: [{type: number}, {type: string}]`; but not an integer or a string, as a port may be.
fn number_or_text(value: &Value) -> Option<Outline> {
    is_decimal(value.api, value.lead).then_some(Outline::Scalar(Type::String))
}

pub fn is_decimal<'d>(api: &Api<'d>, schema: &Schema<'d>) -> bool {
    let kinds = kinds(api, schema, 0);
    let is_numeric = |kind: &&str| ["number", "integer", "string"].contains(kind);
    kinds.contains(&"number") && kinds.contains(&"string") && kinds.iter().all(is_numeric)
}

pub fn allows_text<'d>(api: &Api<'d>, schema: &Schema<'d>) -> bool {
    let kinds = kinds(api, schema, 0);
    kinds.contains(&"string") || kinds.contains(&WORD)
}

/// Stands for a string that could not be a number.
const WORD: &str = "word";

/// The types that a mixed union allows, by their names in a schema.
fn kinds<'d>(api: &Api<'d>, schema: &Schema<'d>, depth: usize) -> Vec<&'d str> {
    let Form::Mixed(members) = &schema.form else {
        return Vec::new();
    };
    let listed = schema.node.and_then(|node| node["type"].as_array());
    let listed = listed
        .into_iter()
        .flatten()
        .filter_map(|name| name.as_str());
    let mut all: Vec<_> = listed.filter(|name| *name != "null").collect();
    for member in members.iter().map(|handle| api.schema(handle)) {
        let is_free = member.choices.is_empty()
            && member
                .format
                .as_deref()
                .is_none_or(|text| text == "decimal");
        match member.form {
            Form::String if is_free => all.push("string"),
            Form::String => all.push(WORD),
            Form::Number => all.push("number"),
            Form::Integer => all.push("integer"),
            Form::Mixed(_) if depth < 4 => all.extend(kinds(api, &member, depth + 1)),
            _ => all.push("other"),
        }
    }
    all
}

/// The format of a string whose schema has none, since that is not a string's.
pub fn implied_format<'d>(api: &Api<'d>, field: &Field<'d>) -> Option<String> {
    let request = field.levels().last()?.request()?;
    (*field.r#type.innermost() == Type::String && is_decimal(api, request))
        .then(|| "decimal".into())
}

/// `oneOf: [{type: string}, {type: array}]`.
fn several_types(value: &Value) -> Option<Outline> {
    matches!(value.lead.form, Form::Mixed(_)).then_some(Outline::Json)
}

/// A folder whose `parent` is a folder.
fn contains_itself(value: &Value) -> Option<Outline> {
    let recurs = value.lead.object().is_some() && value.within.contains(&value.lead.identity);
    recurs.then_some(Outline::Json)
}

/// Schemas that all refer to each other, which would unfold without end.
fn over_budget(value: &Value) -> Option<Outline> {
    (value.lead.object().is_some() && value.is_too_deep).then_some(Outline::Json)
}

/// `[[{...}]]` in a request. Terraform would make users spell out every attribute of such objects.
fn objects_in_nested_collections(value: &Value) -> Option<Outline> {
    let is_input = value.sides.request().is_some();
    (value.lead.object().is_some() && value.collections > 1 && is_input).then_some(Outline::Json)
}

/// `[[[[[1]]]]]`, or an array of itself.
fn deep_collections(value: &Value) -> Option<Outline> {
    let is_collection = matches!(value.lead.form, Form::Array(_) | Form::Map(_));
    (is_collection && value.collections > 3).then_some(Outline::Json)
}

/// Any other schema. A response's narrower number is what the server keeps, so any side's format counts.
fn declared_type(value: &Value) -> Option<Outline> {
    let has_format = |format| value.sides.has_format(format);
    Some(match value.lead.form {
        Form::Object(_) => Outline::Object,
        Form::Array(_) => Outline::List,
        Form::Map(_) => Outline::Map,
        Form::Integer => Outline::Scalar(Type::Integer),
        Form::Boolean => Outline::Scalar(Type::Bool),
        Form::Number if has_format("float") => Outline::Scalar(Type::Float32),
        Form::Number if has_format("double") => Outline::Scalar(Type::Float64),
        Form::Number => Outline::Scalar(Type::Number),
        _ if has_format("date-time") => Outline::Scalar(Type::DateTime),
        _ => Outline::Scalar(Type::String),
    })
}

/// `locked: true` in the request, and `locked: {enabled: true, url}` in the response.
fn switch_read_as_object<'d>(api: &Api<'d>, sides: &Sides<'d>) -> Option<&'static str> {
    let is_boolean = |schema: &Schema| matches!(schema.form, Form::Boolean);
    let read = sides
        .response()
        .filter(|_| sides.lead().is_some_and(|schema| is_boolean(schema)))?;
    let properties = api.all_properties(read);
    SWITCHED_ON.iter().find(|name| {
        let property = properties.get(name);
        property.is_some_and(|handle| is_boolean(&api.schema(handle)))
    })
}

/// `site: 3` in the request, and `site: {id: 3, name: "x"}` in the response.
fn key_of_object_read<'d>(api: &Api<'d>, sides: &Sides<'d>) -> Option<&'static str> {
    let read = sides.response().filter(|read| read.object().is_some())?;
    let (lead, properties) = (sides.lead()?, api.all_properties(read));
    let mut keys = REFERENCE
        .iter()
        .filter_map(|name| Some((name, api.schema(properties.get(name)?))))
        .filter(|(_, key)| key.is_scalar());
    let same_type = keys
        .clone()
        .find(|(_, key)| std::mem::discriminant(&key.form) == std::mem::discriminant(&lead.form));
    Some(same_type.or_else(|| keys.next())?.0)
}

/// `anyOf: [{type: string}, {$ref: Customer}]`.
fn expandable<'d>(_: &Api<'d>, sides: &Sides<'d>) -> Option<&'static str> {
    let is_object = sides.response().is_some_and(|read| read.object().is_some());
    let found = sides.schemas().find_map(|schema| schema.expands);
    found.filter(|_| !is_object)
}
