//! Booleans that reach beyond their object unless a write switches them off.

use serde_json::Value as Json;

use super::context::Context;
use crate::base::names::snake;
use crate::openapi::normalise::Form;
use crate::spec::{Operation, Place, Resource};
use crate::tools::probe::words::{
    ASSERTIVE, LIVE, MESSAGE, ON_BY_DEFAULT, REACHES_OTHERS, RESTRICTING, SUPPRESSING, tells,
};

/// A query parameter that a write is given, and the engine would leave out.
pub struct Switch {
    pub write: Operation,
    pub name: String,
    pub value: bool,
}

/// The boolean that asks for least: false, but true for `private` or `skip_notification`.
pub fn least(name: &str) -> bool {
    silences(name) || RESTRICTING.ends(name) && !MESSAGE.occurs_in(name)
}

/// `skip_notification`, and not `send_test`.
fn silences(name: &str) -> bool {
    let name = snake(name);
    let first = name.split('_').next().unwrap_or_default();
    SUPPRESSING.is(first) && MESSAGE.occurs_in(&name)
}

/// Whether leaving a boolean out would put the object to work, demote another, send a message or
/// prevent the delete. `default` is the schema's.
pub fn is_harmful_by_default(name: &str, description: &str, default: Option<bool>) -> bool {
    let is_on = default.unwrap_or_else(|| tells(description, &ON_BY_DEFAULT));
    let reaches_out = ASSERTIVE.occurs_in(name)
        || MESSAGE.occurs_in(name)
        || LIVE.is(name)
        || tells(description, &REACHES_OTHERS);
    match silences(name) {
        true => !is_on,
        false => is_on && reaches_out && !least(name),
    }
}

/// The switches in the queries of a resource's writes.
pub fn in_queries(context: Context, resource: &Resource) -> Vec<Switch> {
    let (writes, mut all) = (
        [&resource.create, &resource.update, &resource.delete],
        Vec::new(),
    );
    for write in writes.into_iter().flatten() {
        let documented = context.operation(write).into_iter();
        for parameter in documented.flat_map(|operation| &operation.parameters) {
            let (name, schema) = (parameter.name, context.api.schema(&parameter.schema));
            let default = schema.default.and_then(Json::as_bool);
            if parameter.place == Place::Query
                && matches!(schema.form, Form::Boolean)
                && write.parameters.iter().all(|bound| bound.name != name)
                && is_harmful_by_default(name, parameter.description, default)
            {
                all.push(Switch {
                    write: write.clone(),
                    name: name.into(),
                    value: least(name),
                });
            }
        }
    }
    all
}
