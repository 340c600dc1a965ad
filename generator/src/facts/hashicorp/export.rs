//! Our specification's schemas in HashiCorp's format, which has no place for operations.

use serde_json::{Value as Json, json};

use crate::spec::{Attribute, Flag, Mode, Spec, Type};

pub fn export(spec: &Spec) -> Json {
    let entry = |name: &str, description: &str, attributes: &[Attribute]| {
        let mut schema = json!({ "attributes": all(spec, attributes, false) });
        if !description.is_empty() {
            schema["description"] = description.into();
        }
        json!({ "name": identifier(name), "schema": schema })
    };
    let settings = spec.provider.attributes();
    // Their format wants at least one attribute in a schema.
    let resources = spec
        .resources
        .iter()
        .filter(|r| !r.attributes.is_empty())
        .map(|r| entry(&r.name, &r.description, &r.attributes));
    let sources = spec
        .data_sources
        .iter()
        .filter(|s| !s.attributes.is_empty())
        .map(|s| entry(&s.name, &s.description, &s.attributes));
    json!({
        "version": "0.1",
        "provider": { "name": identifier(&spec.provider.name), "schema": { "attributes": all(spec, &settings, true) } },
        "resources": resources.collect::<Json>(),
        "datasources": sources.collect::<Json>(),
    })
}

fn identifier(name: &str) -> String {
    crate::base::names::attribute(name)
}

fn all(spec: &Spec, attributes: &[Attribute], in_provider: bool) -> Json {
    // Their format has no write-only attributes.
    let stored = attributes
        .iter()
        .filter(|attribute| !attribute.has(Flag::WriteOnly) && !attribute.has(Flag::Local));
    stored
        .map(|attribute| one(spec, attribute, in_provider))
        .collect()
}

fn one(spec: &Spec, attribute: &Attribute, in_provider: bool) -> Json {
    let of = &attribute.r#type;
    let children = || json!({ "attributes": all(spec, spec.attributes_of(of), in_provider) });
    let (kind, mut body) = match of.element() {
        _ if of.is_object() => ("single_nested".to_owned(), children()),
        Some(element) if element.is_object() => (
            format!("{}_nested", kind(of)),
            json!({ "nested_object": children() }),
        ),
        Some(element) => (
            kind(of).to_owned(),
            json!({ "element_type": plain(spec, element) }),
        ),
        None => (kind(of).to_owned(), json!({})),
    };
    let mode = match attribute.mode {
        Mode::Required => "required",
        Mode::Computed => "computed",
        Mode::Optional if in_provider || attribute.has(Flag::Variant) => "optional",
        Mode::Optional => "computed_optional",
    };
    body[if in_provider {
        "optional_required"
    } else {
        "computed_optional_required"
    }] = mode.into();
    if !attribute.description.is_empty() {
        body["description"] = attribute.description.clone().into();
    }
    if attribute.has(Flag::Sensitive) {
        body["sensitive"] = true.into();
    }
    if attribute.has(Flag::Deprecated) {
        body["deprecation_message"] = "This attribute is deprecated.".into();
    }
    json!({ "name": attribute.name, kind: body })
}

/// A type without flags, as elements have.
fn plain(spec: &Spec, of: &Type) -> Json {
    let named = |attribute: &Attribute| {
        let mut entry = plain(spec, &attribute.r#type);
        entry["name"] = attribute.name.clone().into();
        entry
    };
    let body = match of.element() {
        Some(element) => json!({ "element_type": plain(spec, element) }),
        None if of.is_object() => {
            json!({ "attribute_types": spec.attributes_of(of).iter().map(named).collect::<Json>() })
        }
        None => json!({}),
    };
    json!({ kind(of): body })
}

fn kind(of: &Type) -> &'static str {
    match of {
        Type::String | Type::DateTime | Type::Json => "string",
        Type::Dynamic => "dynamic",
        Type::Integer => "int64",
        Type::Number => "number",
        Type::Float32 | Type::Float64 => "float64",
        Type::Bool => "bool",
        Type::List(_) => "list",
        Type::Set(_) => "set",
        Type::Map(_) => "map",
        Type::Object(_) | Type::Shape(_) => "object",
    }
}
