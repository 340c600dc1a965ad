//! What a read's response holds that the document lacks or misstates.

use serde_json::Value as Json;

use super::envelopes::{self, IsApiName};
use crate::base::names;
use crate::facts::config::TypeName;
use crate::infer::vocabulary::{PAYLOAD, is_secret};
use crate::openapi::normalise::Form;
use crate::spec::{Attribute, Flag, Mode, Type, plain_text};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::json::{Arguments, properties};
use crate::tools::probe::engine::results::Snapshot;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::values::harmless::{choices, is_argument};

/// The same as [`learn`] for one of the probe's own objects.
pub fn learn_own(driver: &mut Driver, id: &str, sent: &Arguments) -> Attempt<Snapshot> {
    let context = driver.context;
    learn(driver, id, sent, &|name| context.is_api_name(name))
}

/// Learns the envelope and the properties of the object with this id, and reads it under them.
/// `sent` is what the object was given, if the probe created it.
pub fn learn(
    driver: &mut Driver,
    id: &str,
    sent: &Arguments,
    is_api_name: IsApiName,
) -> Attempt<Snapshot> {
    let mut snapshot = driver.look(id);
    let Some(read) = snapshot.read.as_ref().filter(|read| read.is_success()) else {
        return Err(snapshot
            .error
            .unwrap_or("the read does not find the object".into())
            .into());
    };
    envelopes::learn_for_read(driver, &read.body, is_api_name);
    for is_first in [true, false] {
        driver.reload()?;
        if snapshot.facts != driver.facts {
            snapshot = driver.look(id);
        }
        if is_first {
            learn_properties(driver, &snapshot.shown, sent, is_api_name);
        }
    }
    match snapshot.state.is_null() {
        true => Err(snapshot
            .error
            .unwrap_or("the provider finds no object in the read response".into())
            .into()),
        false => Ok(snapshot),
    }
}

pub fn learn_properties(
    driver: &mut Driver,
    object: &Json,
    sent: &Arguments,
    is_api_name: IsApiName,
) {
    if driver
        .attributes()
        .any(|attribute| attribute.has(Flag::Variant))
    {
        return;
    }
    let is_undocumented = is_read_undocumented(driver);
    for (wire, value) in properties(object) {
        let Some(of) = type_of(value) else { continue };
        match driver.attribute_shown_as(wire).cloned() {
            Some(attribute)
                if attribute.has(Flag::Opaque)
                    || attribute.has(Flag::Parameter) && value.is_object()
                    || !attribute.read_as.is_empty() => {}
            Some(attribute) => learn_attribute(driver, &attribute, (value, of), sent),
            None if is_undocumented
                && is_api_name(wire)
                && driver.attribute(&names::attribute(wire)).is_none() =>
            {
                driver.learn_output(
                    wire,
                    of,
                    "the read response had the property, and the document lacks it",
                );
                if is_secret(&names::attribute(wire), "") && value.is_string() {
                    driver.learn_of(
                        wire,
                        "sensitive",
                        true,
                        "the property is named like a secret",
                    );
                }
            }
            None => {}
        }
    }
}

fn learn_attribute(
    driver: &mut Driver,
    attribute: &Attribute,
    (value, of): (&Json, TypeName),
    sent: &Arguments,
) {
    let name = &attribute.name;
    let (element, shown, given) = match (attribute.r#type.element(), value) {
        (Some(element), Json::Array(items)) if !items.is_empty() => (
            element,
            &items[0],
            sent.get(name).and_then(Json::as_array).map(Vec::as_slice),
        ),
        _ => (
            &attribute.r#type,
            value,
            sent.get(name).map(std::slice::from_ref),
        ),
    };
    if attribute.reference.is_none() && is_argument(attribute) && !fits(element, shown) {
        if let Some(property) = holder_of_value(attribute, shown, given) {
            driver.learn_of(
                name,
                "reference",
                property,
                "the attribute read back as an object, with the value in this property",
            );
        }
    } else if attribute.mode == Mode::Computed
        && attribute.reference.is_none()
        && !fits(&attribute.r#type, value)
    {
        driver.learn_of(
            name,
            "type",
            of,
            "the read response had this type, and not the documented one",
        );
    } else if attribute.has(Flag::Unread) && !attribute.has(Flag::Sensitive) {
        driver.learn_of(
            name,
            "returned",
            true,
            "the read response had the attribute",
        );
    }
}

/// The property that has a scalar argument's value, where that reads back as `{value, label}`.
fn holder_of_value<'a>(
    attribute: &Attribute,
    shown: &'a Json,
    sent: Option<&[Json]>,
) -> Option<&'a String> {
    let is_the_value = |name: &str, value: &Json| match (sent, choices(attribute)) {
        (Some(sent), _) => sent
            .iter()
            .any(|sent| plain_text(sent) == plain_text(value)),
        (None, Some(choices)) => choices.contains(&plain_text(value)),
        (None, None) => PAYLOAD.is(name),
    };
    let mut found: Vec<_> = properties(shown)
        .filter(|(name, value)| is_the_value(name, value))
        .collect();
    found.sort_by_key(|(name, _)| !PAYLOAD.is(name));
    // The engine takes an `id` by itself.
    found
        .first()
        .map(|(name, _)| *name)
        .filter(|name| *name != "id")
}

fn is_read_undocumented(driver: &Driver) -> bool {
    let api = driver.context.api;
    let read = driver.context.operation(&driver.read);
    let schema = read.and_then(|read| Some(api.schema(&read.response.as_ref()?.schema)));
    schema.is_none_or(|schema| {
        api.all_properties(&schema).is_empty() && !matches!(schema.form, Form::Array(_))
    })
}

/// None where one value does not show the type.
pub fn type_of(value: &Json) -> Option<TypeName> {
    Some(match value {
        Json::Null => return None,
        Json::Bool(_) => TypeName::Bool,
        Json::Number(_) => TypeName::Number,
        Json::String(_) => TypeName::String,
        Json::Array(items) if !items.is_empty() && items.iter().all(Json::is_string) => {
            TypeName::List
        }
        Json::Array(_) | Json::Object(_) => TypeName::Json,
    })
}

/// The engine is lenient among scalars, so only another kind of value is a misfit.
fn fits(of: &Type, value: &Json) -> bool {
    match (of, value) {
        (Type::Json | Type::Dynamic, _) => true,
        (Type::List(_) | Type::Set(_), _) => value.is_array(),
        (Type::Map(_) | Type::Object(_) | Type::Shape(_), _) => value.is_object(),
        (Type::Integer | Type::Number, Json::String(text)) => {
            text.is_empty() || text.parse::<tfsmith_runtime::Number>().is_ok()
        }
        _ => !value.is_array() && !value.is_object(),
    }
}
