//! The arguments that no update can change. That fact destroys objects, so each other cause of a
//! change that does not take is ruled out first.

use std::time::Duration;

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::is_blank;

use super::batches::{Changed, Editor};
use crate::infer::vocabulary::{CHANGED, DIGEST, EDITION, REVISION, TIME};
use crate::spec::{Attribute, Flag, plain_text};
use crate::tools::probe::engine::exchange::{Exchange, Verdict};
use crate::tools::probe::engine::json::{Arguments, properties};
use crate::tools::probe::engine::refusal;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::marker::is_made_up;
use crate::tools::probe::values::harmless::{is_duration, is_gate};
use crate::tools::probe::words::{IMMUTABLE, LATER, tells};

const MOST_SUSPECTS: usize = 6;
/// How long a change that seems to be ignored is given to show after all.
const PATIENCE: Duration = Duration::from_secs(3);

/// The values that an update refuses as immutable, or passes over without a trace, while a change
/// beside them works. It remains to be seen that a create stores them.
pub fn suspects(editor: &mut Editor, changed: &Changed) -> Attempt<Arguments> {
    let is_absent = |(name, value): &(&String, &Json)| {
        let is_secret = editor
            .driver
            .attribute(name)
            .is_none_or(|found| found.has(Flag::Sensitive) || found.has(Flag::Unread));
        !is_secret && editor.object.snapshot.state[*name].is_null() && !is_blank(value)
    };
    let unchanged = changed
        .refused
        .iter()
        .chain(&changed.ignored)
        .chain(changed.unseen.iter().filter(is_absent));
    let unchanged: Vec<_> = unchanged.take(MOST_SUSPECTS).collect();
    let (mut refused, mut ignored) = (Arguments::new(), Arguments::new());
    for (name, value) in unchanged {
        let attribute = editor
            .driver
            .attribute(name)
            .filter(|found| editor.is_in_main_update(found));
        let Some((attribute, control)) = attribute
            .cloned()
            .zip(editor.control(&changed.stored, |_| true))
        else {
            continue;
        };
        let mut batch = control.clone();
        batch.insert(name.clone(), value.clone());
        let (before, given) = (
            editor.object.snapshot.state.clone(),
            editor.object.arguments.get(name).cloned(),
        );
        let step = editor.send(&batch, None)?;
        let Some(write) = step.last_write() else {
            continue;
        };
        let after = editor.object.snapshot.state.clone();
        let has_control_taken = control.keys().all(|name| after[name] != before[name]);
        if has_control_taken {
            editor.object.arguments.extend(control.clone());
        }
        if given.is_none() {
            editor.object.arguments.shift_remove(name);
        }
        if after[name] != before[name] || may_be_lowered(&attribute, &before[name], value) {
            continue;
        }
        if is_called_immutable(editor, write, &attribute) {
            // The control, sent alone, shows that the refusal was not about the moment.
            if has_control_taken || !editor.try_once(&control)?.stored.is_empty() {
                refused.insert(name.clone(), value.clone());
            }
        } else if has_control_taken && is_plainly_ignored(editor, write, &attribute, value) {
            ignored.insert(name.clone(), value.clone());
        }
    }
    if !ignored.is_empty() {
        std::thread::sleep(PATIENCE);
        editor.object.refresh(editor.driver)?;
        let (initial, now) = (&editor.object.initial.state, &editor.object.snapshot.state);
        let is_quiet = !has_trace(editor, changed);
        refused.extend(
            ignored
                .into_iter()
                .filter(|(name, _)| is_quiet && initial[name] == now[name]),
        );
    }
    Ok(refused)
}

/// Many amounts can grow and cannot shrink.
fn may_be_lowered(attribute: &Attribute, held: &Json, value: &Json) -> bool {
    match held.as_f64().zip(value.as_f64()) {
        Some((held, value)) => value < held,
        None => is_duration(attribute) && !is_blank(held),
    }
}

fn is_called_immutable(editor: &Editor, write: &Exchange, attribute: &Attribute) -> bool {
    let subjects = [attribute.wire_name(), &editor.driver.resource().name];
    write.verdict() == Verdict::Refused
        && refusal::says_only(&write.body, IMMUTABLE, &subjects)
        && !refusal::mentions(&write.body, [attribute].into_iter()).is_empty()
}

/// Whether nothing suggests that the change is only deferred, or depends on a feature that is off.
fn is_plainly_ignored(
    editor: &Editor,
    write: &Exchange,
    attribute: &Attribute,
    value: &Json,
) -> bool {
    let (driver, snapshot) = (&*editor.driver, &editor.object.snapshot);
    let update =
        (driver.resource().update.as_ref()).and_then(|call| driver.context.operation(call));
    let texts = update
        .into_iter()
        .flat_map(|update| [update.summary, update.description]);
    let is_said_to_wait = texts
        .chain([&*attribute.description])
        .any(|text| tells(text, &LATER));
    let has_closed_gate = driver
        .attributes()
        .any(|gate| is_gate(gate) && snapshot.state[&gate.name] != true);
    let response = write.body.to_string();
    let is_acknowledged =
        value.is_string() && response.contains(&plain_text(value)) || tells(&response, &LATER);
    write.verdict() == Verdict::Accepted
        && write.status != Some(202)
        && !is_said_to_wait
        && !has_closed_gate
        && !is_acknowledged
}

/// Whether the object has a new value that no stored change explains, as `pending_size` would be.
fn has_trace(editor: &Editor, changed: &Changed) -> bool {
    let (initial, now) = (&editor.object.initial.shown, &editor.object.snapshot.shown);
    let follows_any_update = |name: &str| {
        [CHANGED, DIGEST, EDITION, REVISION, TIME]
            .iter()
            .any(|words| words.occurs_in(name))
    };
    let copies_a_change = |value: &Json| {
        let text = value.to_string();
        let mut ignored = changed.ignored.values().chain(changed.unseen.values());
        is_made_up(value) && !ignored.any(|other| text.contains(&plain_text(other)))
    };
    properties(now).any(|(name, value)| {
        let is_stored = editor
            .driver
            .attribute_shown_as(name)
            .is_some_and(|found| changed.stored.contains_key(&found.name));
        let is_routine = follows_any_update(name)
            && !LATER.occurs_in(name)
            && (value.is_string() || value.is_number());
        initial[name] != *value && !is_stored && !is_routine && !copies_a_change(value)
    })
}
