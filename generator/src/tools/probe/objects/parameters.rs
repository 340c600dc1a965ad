//! Other values that a write's parameters could take, where the guessed ones do nothing.

use serde_json::Value as Json;

use super::addressing::rival_numbers;
use crate::base::words::is_same_name;
use crate::infer::vocabulary::ID;
use crate::openapi::normalise::Parameter;
use crate::spec::{Attribute, Flag, Operation, Place, Source};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::results::Snapshot;
use crate::tools::probe::marker::Marker;

/// A random text of this length is no other object's key by chance.
const UNGUESSABLE_LENGTH: usize = 16;

/// An entry for `parameters`: the parameter, as `delete.id`, and the attribute that fills it.
pub type Binding = (String, String);

/// The bindings to try for `call`, whose role is `role`. Each can reach only the object whose state
/// this is.
pub fn alternatives(
    driver: &Driver,
    (role, call): (&str, &Operation),
    marker: &Marker,
    (state, snapshot): (&Json, &Snapshot),
) -> Vec<Binding> {
    let Some(operation) = driver.context.operation(call) else {
        return Vec::new();
    };
    let source = |parameter: &Parameter| {
        let mut bound = call.parameters.iter();
        bound
            .find(|other| other.name == parameter.name)
            .map(|other| &other.source)
    };
    let fits = |parameter: &Parameter, attribute: &Attribute| {
        let value = &state[&attribute.name];
        let is_namesake = is_same_name(parameter.name, attribute.wire_name());
        if source(parameter) == Some(&Source::Attribute(vec![attribute.name.clone()])) {
            return false;
        }
        // A query parameter such as `version` takes the object's property of that name.
        if parameter.place != Place::Path {
            return is_namesake
                && source(parameter).is_none()
                && (value.is_string() || value.is_number());
        }
        let takes_number = parameter
            .schema
            .node()
            .is_some_and(|schema| schema["type"] == "integer");
        let is_own_id = ID.is(attribute.wire_name()) || is_namesake;
        operation.route.own_parameter() == Some(parameter.name)
            && match value {
                Json::Number(_) => is_own_id && rival_numbers(&snapshot.shown, value).is_empty(),
                Json::String(text) if !takes_number => {
                    let is_random = text.len() >= UNGUESSABLE_LENGTH
                        && (is_own_id || attribute.has(Flag::Sensitive));
                    is_random || marker.is_in(value) && !text.contains(' ')
                }
                _ => false,
            }
    };
    let mut all = Vec::new();
    for parameter in &operation.parameters {
        let mut attributes: Vec<_> = driver
            .attributes()
            .filter(|attribute| fits(parameter, attribute))
            .collect();
        attributes.sort_by_key(|attribute| marker.is_in(&state[&attribute.name]));
        let binding = |attribute: &Attribute| {
            (
                format!("{role}.{}", parameter.name),
                attribute.wire_name().to_owned(),
            )
        };
        all.extend(attributes.into_iter().take(3).map(binding));
    }
    all
}

pub fn learn(driver: &mut Driver, (parameter, attribute): &Binding) {
    let seen = "the request took effect with this attribute, and not with the guessed one";
    driver.learn_entry("parameters", (parameter, attribute), seen);
}
