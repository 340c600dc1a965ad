//! What the server shows: of an object that it holds, and in answer to any other operation.

use serde_json::{Value as Json, json};

use super::check::scalar_type;
use crate::infer::fields::validators;
use crate::openapi::normalise::{Api, Form, Schema};
use crate::output::sample::{Wanted, scalar};
use crate::spec::{Attribute, Flag, Mode, Resource, Spec, Type};

/// How deep made-up objects go.
const DEEPEST: usize = 3;

/// `held` is in the terms of requests. `is_new` adds what only a create's response shows.
pub fn object(spec: &Spec, attributes: &[Attribute], held: &Json, is_new: bool) -> Json {
    let mut shown = json!({});
    // An argument may be shown inside an output, or in the same place as one.
    let (outputs, arguments): (Vec<_>, Vec<_>) =
        attributes.iter().partition(|a| a.mode == Mode::Computed);
    for attribute in outputs.into_iter().chain(arguments).filter(|a| {
        !a.has(Flag::Variant)
            && !a.has(Flag::Opaque)
            && !a.has(Flag::WriteOnly)
            && !a.has(Flag::Local)
            && !a.has(Flag::LastSegment)
    }) {
        let is_shown_once = attribute.mode == Mode::Computed && attribute.issued_at.is_empty();
        if attribute.has(Flag::Unread) && !(is_new && is_shown_once) {
            continue;
        }
        if attribute.has(Flag::Rest) {
            let all = held.as_object().into_iter().flatten();
            all.filter(|(name, _)| !attribute.withheld.contains(name))
                .for_each(|(name, value)| shown[name] = value.clone());
            continue;
        }
        let default = attribute
            .server_default
            .as_ref()
            .and_then(|text| text.parse().ok());
        let value = match held
            .get(attribute.wire_name())
            .filter(|value| !value.is_null())
            .or(default.as_ref())
        {
            Some(value) => within(spec, attribute, &attribute.r#type, value),
            None if attribute.mode == Mode::Computed => output(attribute),
            None if attribute.has(Flag::SentIfSet) => continue,
            // What every update has to send, the server must have.
            None if attribute.has(Flag::AlwaysSent) && !attribute.has(Flag::Nullable) => {
                within(spec, attribute, &attribute.r#type, &input(spec, attribute))
            }
            None => continue,
        };
        let wire = [attribute.wire_name().to_owned()];
        put(
            &mut shown,
            if attribute.read_as.is_empty() {
                &wire
            } else {
                &attribute.read_as
            },
            value,
        );
    }
    let likeness = |variant: &&Attribute| {
        let is_tagged = variant.tag.as_ref().is_some_and(|tag| tag.marks(held));
        (
            is_tagged,
            spec.attributes_of(&variant.r#type)
                .iter()
                .filter(|inner| held.get(inner.wire_name()).is_some())
                .count(),
        )
    };
    if let Some(variant) = attributes
        .iter()
        .filter(|a| a.has(Flag::Variant))
        .rev()
        .max_by_key(likeness)
    {
        let own = object(spec, spec.attributes_of(&variant.r#type), held, is_new);
        own.as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| shown[name] = value.clone());
        variant
            .tag
            .iter()
            .for_each(|tag| shown[&tag.property] = tag.value.parse().unwrap_or_default());
    }
    shown
}

/// What a delete has to send back, such as a revision, the server must have.
pub fn add_delete_arguments(resource: &Resource, shown: &mut Json) {
    let sent = resource.delete.iter().flat_map(|delete| &delete.sends);
    let attributes = sent.filter_map(|name| resource.attributes.iter().find(|a| a.name == *name));
    for attribute in attributes.filter(|a| !a.has(Flag::Unread) && a.read_as.is_empty()) {
        if let Some(properties) = shown.as_object_mut() {
            (properties.entry(attribute.wire_name())).or_insert_with(|| output(attribute));
        }
    }
}

/// Adds to a create's whole response what it alone shows, beside the object.
pub fn issue(spec: &Spec, resource: &Resource, key: &Json, body: &mut Json) {
    for attribute in resource
        .attributes
        .iter()
        .filter(|a| !a.issued_at.is_empty())
    {
        let value = match attribute.r#type.is_object() {
            _ if resource.key == [&*attribute.name] => key.clone(),
            true => object(
                spec,
                spec.attributes_of(&attribute.r#type),
                &Json::Null,
                true,
            ),
            false => output(attribute),
        };
        put(body, &attribute.issued_at, value);
    }
}

fn within(spec: &Spec, attribute: &Attribute, of: &Type, held: &Json) -> Json {
    match (of.element(), held) {
        (Some(element), Json::Array(items)) => items
            .iter()
            .map(|item| within(spec, attribute, element, item))
            .collect(),
        (Some(element), Json::Object(entries)) => entries
            .iter()
            .map(|(key, entry)| (key, within(spec, attribute, element, entry)))
            .collect(),
        (None, Json::Object(_)) if of.is_object() => {
            object(spec, spec.attributes_of(of), held, false)
        }
        _ => attribute
            .reference
            .as_ref()
            .filter(|_| !held.is_null())
            .map_or_else(|| held.clone(), |name| json!({ name: held })),
    }
}

fn input(spec: &Spec, attribute: &Attribute) -> Json {
    let required = spec
        .attributes_of(&attribute.r#type)
        .iter()
        .filter(|inner| inner.mode == Mode::Required);
    if attribute.r#type.is_object() {
        required
            .map(|inner| (inner.wire_name(), input(spec, inner)))
            .collect()
    } else {
        output(attribute)
    }
}

fn output(attribute: &Attribute) -> Json {
    match &attribute.r#type {
        Type::List(_) | Type::Set(_) => json!([]),
        Type::Map(_) | Type::Json | Type::Dynamic => json!({}),
        Type::Object(_) | Type::Shape(_) => Json::Null,
        of => scalar(
            &Wanted {
                owner: "",
                name: &attribute.name,
                of,
                format: attribute.format.as_deref(),
                rules: &attribute.validators,
            },
            [].into_iter(),
            0,
        ),
    }
}

/// `id` as text; or if `schema` does not allow that, the made-up value numbered `edition`.
pub fn text_id<'d>(api: &Api<'d>, schema: &Schema<'d>, id: u64, edition: usize) -> Json {
    let rules = validators::of_schema(api, schema, &Type::String);
    let wanted = Wanted {
        owner: "",
        name: "",
        of: &Type::String,
        format: schema.format.as_deref(),
        rules: &rules,
    };
    match json!(id.to_string()) {
        plain if wanted.format != Some("uuid") && wanted.accepts(&plain) => plain,
        _ => scalar(&wanted, [].into_iter(), edition),
    }
}

/// Sets the value that `names` lead to. `0` is an array of one.
pub fn put(place: &mut Json, names: &[String], value: Json) {
    match names {
        [] => *place = value,
        [name, rest @ ..] if name == "0" => {
            *place = json!([null]);
            put(&mut place[0], rest, value);
        }
        [name, rest @ ..] => {
            if !place.is_object() {
                *place = json!({});
            }
            put(&mut place[name], rest, value);
        }
    }
}

pub fn at<'a>(json: &'a Json, names: &[String]) -> &'a Json {
    names.iter().fold(json, |json, name| {
        if json.is_array() && name == "0" {
            &json[0]
        } else {
            &json[name]
        }
    })
}

/// A value of `schema`, from its examples where it has any.
pub fn made_up<'d>(api: &Api<'d>, name: &str, schema: &Schema<'d>, depth: usize) -> Json {
    if let Some(of) = scalar_type(schema) {
        let rules = validators::of_schema(api, schema, &of);
        let wanted = Wanted {
            owner: "",
            name,
            of: &of,
            format: schema.format.as_deref(),
            rules: &rules,
        };
        return scalar(&wanted, schema.example.into_iter().cloned(), 0);
    }
    match &schema.form {
        Form::Array(items) => (depth < DEEPEST)
            .then(|| made_up(api, name, &api.schema(items), depth + 1))
            .into_iter()
            .collect(),
        Form::Object(_) if depth < DEEPEST => {
            // A link to a next page would lead off this server.
            let properties = std::rc::Rc::unwrap_or_clone(api.all_properties(schema))
                .into_iter()
                .filter(|(name, _)| !name.to_lowercase().contains("next"));
            properties
                .map(|(name, handle)| (name, made_up(api, name, &api.schema(&handle), depth + 1)))
                .collect()
        }
        _ => json!({}),
    }
}
