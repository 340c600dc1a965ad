//! What can be learnt by reading alone.

use serde_json::Value as Json;

use super::shape;
use super::subject::{Arguments, Sight, Subject, at};
use super::values;
use crate::spec::plain_text;

/// Learns the shape of the answer in `sight`, and reads the object again under it.
pub fn learn_shape(subject: &mut Subject, id: &str, mut sight: Sight) -> Result<Sight, String> {
    let answer = sight
        .exchange
        .as_ref()
        .filter(|own| own.is_success())
        .map(|own| own.answer.clone());
    let answer = answer.ok_or_else(|| {
        sight
            .error
            .clone()
            .unwrap_or("its read does not find it".into())
    })?;
    if shape::learn_envelope(subject, &answer) {
        subject.reload()?;
        sight = subject.look(id);
    }
    let api = subject.lab.api;
    let read = api
        .operations
        .iter()
        .find(|own| own.to_string() == subject.read);
    let schema = read
        .and_then(|own| own.response.as_ref())
        .map(|own| api.schema(&own.schema));
    let is_undocumented = schema.is_none_or(|own| {
        api.all_properties(&own).is_empty()
            && !matches!(own.form, crate::openapi::normalise::Form::Array(_))
    });
    let (object, facts) = (
        shape::object(subject, &sight).clone(),
        subject.facts.clone(),
    );
    shape::learn_fields(subject, &object, is_undocumented);
    let has_changed = subject.facts != facts;
    subject.reload()?;
    Ok(if has_changed { subject.look(id) } else { sight })
}

/// For `--read-only`: the shape of an object that exists.
pub fn existing(subject: &mut Subject) -> Result<(), String> {
    let place: Arguments = values::given(subject.resource(), 0);
    let mut values = Json::from(place.clone());
    if subject.id_of(&values).is_none() {
        let items = subject
            .list(&place)
            .map_err(|error| format!("no object to read was found: {error}"))?;
        let item = items.first().ok_or("there is no object to read")?;
        let key = if item.is_object() {
            at(item, &subject.key_place())
        } else {
            item
        };
        *subject
            .resource()
            .key
            .iter()
            .fold(&mut values, |json, name| &mut json[name]) = plain_text(key).into();
    }
    let id = subject.id_of(&values).ok_or("its parent is not known")?;
    let sight = subject.look(&id);
    learn_shape(subject, &id, sight)?.error.map_or(Ok(()), Err)
}
