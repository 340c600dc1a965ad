//! Finds and removes what the journal lists, which a failure or a kill has left.

use serde_json::Value as Json;

use super::journal::Entry;
use super::lab::Lab;
use super::subject::{Subject, at};
use super::tap::Exchange;
use super::values::has_marker;
use crate::spec::plain_text;

/// The import id of a journal's object whose create may have been cut short; None if there is none.
pub fn find(subject: &Subject, entry: &Entry) -> Result<Option<String>, String> {
    let place = Json::from(entry.place.clone());
    // An id is ours only if it has the marker, or is inside something of ours that has.
    if let Some(id) = subject.id_of(&place).filter(|id| {
        id.to_lowercase().contains(&subject.lab.marker) || has_marker(&place, &entry.marker)
    }) {
        let sight = subject.look(&id);
        return sight
            .error
            .map_or(Ok((!sight.state.is_null()).then_some(id)), Err);
    }
    if !entry.is_marked {
        return Err("its key is not known, and it has no name by which to find it".into());
    }
    let items = subject
        .list(&entry.place)
        .map_err(|error| format!("its key is not known, and {error}"))?;
    let Some(item) = items.iter().find(|item| has_marker(item, &entry.marker)) else {
        return Ok(None);
    };
    let (mut values, key) = (place, plain_text(at(item, &subject.key_place())));
    *subject
        .resource()
        .key
        .iter()
        .fold(&mut values, |json, name| &mut json[name]) = key.into();
    // The key may be a wrong guess, under which another object answers.
    let id = subject.id_of(&values).filter(|id| {
        subject
            .look(id)
            .exchange
            .is_some_and(|own| has_marker(&own.answer, &entry.marker))
    });
    id.map(Some)
        .ok_or("its list shows it, and its key does not read it".into())
}

/// Removes all that the journal lists, children first, and returns what it could not remove.
pub fn clean_up(lab: &Lab) -> Vec<String> {
    lab.tap.state().is_cleaning = true;
    let mut left = Vec::new();
    let entries = lab.journal.borrow().entries();
    for (number, entry) in entries {
        let done = remove(lab, &entry).and_then(|()| lab.journal.borrow_mut().remove(number));
        if let Err(reason) = done {
            let name = entry.id.unwrap_or(format!("named like `{}`", entry.marker));
            left.push(format!("{} {name}: {reason}", entry.resource));
        }
    }
    lab.tap.state().is_cleaning = false;
    left
}

fn remove(lab: &Lab, entry: &Entry) -> Result<(), String> {
    let subject = Subject::open(lab, &entry.read, entry.facts.clone())?;
    let id = match &entry.id {
        Some(id) => id.clone(),
        None => match find(&subject, entry)? {
            Some(id) => id,
            None => return Ok(()),
        },
    };
    let sight = subject.look(&id);
    let shown = sight.exchange.as_ref().filter(|own| own.is_success());
    // Servers give an id out again once its object is gone.
    let is_another =
        entry.shows_marker && shown.is_some_and(|own| !has_marker(&own.answer, &entry.marker));
    let is_refusal = |own: &Exchange| own.status == Some(400);
    let is_refused = sight.exchange.as_ref().is_some_and(is_refusal);
    let object = match (&sight.error, shown) {
        (None, _) if sight.state.is_null() => return Ok(()),
        (None, _) if is_another => return Ok(()),
        // A login page lacks the marker too, and says nothing about the object.
        (Some(error), _) if is_another => return Err(error.clone()),
        (None, _) => sight.object,
        // Under the journal's facts, the engine may not understand the answer or the refusal.
        (Some(_), _) if shown.is_some() || is_refused => subject.address(&id).object,
        (Some(error), _) => return Err(error.clone()),
    };
    let step = match &entry.restore {
        Some(arguments) => subject.update(&object, arguments, None),
        None if subject.resource().delete.is_none() => return Err("it has no delete".into()),
        None => subject.delete(&object),
    };
    // The facts in the journal may be too few for the engine to see that its delete worked.
    // An id for which both the read and the delete are refused is how some servers say it is gone.
    let is_deleted = step
        .last_of(subject.resource().delete.as_ref())
        .is_some_and(|own| own.is_success() || is_refused && is_refusal(own));
    step.error.filter(|_| !is_deleted).map_or(Ok(()), Err)
}
