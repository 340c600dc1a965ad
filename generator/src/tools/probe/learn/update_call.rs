//! Which write changes the object, with which parameters, and where its body holds each value.

use serde_json::Value as Json;

use super::batches::{Changed, Editor};
use super::companions;
use crate::base::words::is_same_name;
use crate::infer::body::Body;
use crate::resolve::resolver::paths::spelled;
use crate::spec::{Attribute, Flag, Place};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::Verdict;
use crate::tools::probe::engine::json::{Arguments, objects};
use crate::tools::probe::engine::refusal;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::objects::parameters::{self, Binding};
use crate::tools::probe::words::{DUPLICATE, OVERWRITING};

/// What could explain an update that changes nothing.
enum Explanation {
    Parameter(Binding),
    Envelope(String),
    OtherCall(String),
}

/// Changes all that is thought to be changeable. If that does nothing, it tries each explanation.
pub fn learn(editor: &mut Editor) -> Attempt<Changed> {
    let (mut changed, is_tried) = try_changeable(editor, &Arguments::new())?;
    let has_no_verdict = changed
        .refusal
        .as_ref()
        .is_some_and(|last| last.verdict() == Verdict::None && !last.is_duplicate());
    let is_inconclusive = editor.driver.resource().update.is_some()
        && (!is_tried || has_no_verdict || changed.error.is_none() && changed.ignored.is_empty());
    if is_working(editor, &changed) || is_inconclusive {
        return Ok(changed);
    }
    for explanation in explanations(editor) {
        let propose = |driver: &mut Driver| match &explanation {
            Explanation::Parameter(binding) => parameters::learn(driver, binding),
            Explanation::Envelope(path) => driver.learn(
                "update_request_envelope",
                path,
                "the update took effect with the object at this location",
            ),
            Explanation::OtherCall(call) => {
                driver.learn("update", call, "this operation changed the object in place")
            }
        };
        let mut other = Changed::default();
        let is_explained = editor.try_facts(propose, |editor| {
            other = try_changeable(editor, &changed.stored)?.0;
            Ok(is_working(editor, &other))
        })?;
        if is_explained {
            other.stored.extend(changed.stored);
            return Ok(other);
        }
    }
    if refuses_existing_objects(editor, &changed) {
        let seen = "the update is the create operation, which refused the object because it exists";
        editor.driver.learn("update", "none", seen);
        editor.sync()?;
        return Ok(Changed::default());
    }
    // An update that never worked says nothing about any one argument.
    changed.refused.clear();
    Ok(changed)
}

/// Also says whether the update itself was given anything to change.
fn try_changeable(editor: &mut Editor, done: &Arguments) -> Attempt<(Changed, bool)> {
    let is_due = |attribute: &Attribute| {
        !attribute.has(Flag::ForcesReplacement) && !done.contains_key(&attribute.name)
    };
    let changes = editor.changes(is_due);
    let is_tried = has_any_of_main_update(editor, &changes);
    let mut changed = editor.try_all(changes)?;
    editor.sync()?;
    companions::learn(editor, &mut changed)?;
    learn_places(editor, &mut changed)?;
    Ok((changed, is_tried))
}

fn has_any_of_main_update(editor: &Editor, changes: &Arguments) -> bool {
    let mut attributes = editor.driver.attributes();
    attributes.any(|attribute| {
        changes.contains_key(&attribute.name) && editor.is_in_main_update(attribute)
    })
}

fn is_working(editor: &Editor, changed: &Changed) -> bool {
    has_any_of_main_update(editor, &changed.stored)
}

fn explanations(editor: &Editor) -> Vec<Explanation> {
    let (driver, object) = (&*editor.driver, &*editor.object);
    let (resource, state) = (driver.resource(), Json::from(&object.state(driver).state));
    let mut all = Vec::new();
    if let Some(update) = &resource.update {
        let marker = &object.maker.values.marker;
        let bindings = parameters::alternatives(
            driver,
            ("update", update),
            marker,
            (&state, &object.snapshot),
        );
        all.extend(bindings.into_iter().map(Explanation::Parameter));
        // A server that wraps the object in responses often wants it wrapped in requests too.
        let shown_at = resource
            .read
            .iter()
            .filter(|_| !driver.is_searched())
            .map(|read| &read.response_envelope);
        let untried = shown_at.filter(|path| path.len() == 1 && **path != update.request_envelope);
        all.extend(untried.map(|path| Explanation::Envelope(spelled(path))));
    }
    let item = resource
        .read
        .as_ref()
        .filter(|_| !driver.is_searched())
        .or(resource.delete.as_ref());
    let used = resource.update.as_ref().map(ToString::to_string);
    for method in ["PATCH", "PUT", "POST"] {
        let call =
            item.and_then(|item| driver.context.operation(&format!("{method} {}", item.path)));
        let call = call.filter(|call| {
            call.request
                .as_ref()
                .is_some_and(|body| body.encoding.is_some())
        });
        let call = call
            .map(ToString::to_string)
            .filter(|call| Some(call) != used.as_ref());
        // On a path with no key, such a write may be to the whole collection.
        all.extend(
            call.filter(|_| {
                item.is_some_and(|item| item.path.trim_end_matches('/').ends_with('}'))
            })
            .map(Explanation::OtherCall),
        );
    }
    all
}

/// Tries each argument that the update ignores at a deeper place of the update's body that has its
/// name, such as `settings.note`, or at the place where the read shows it.
fn learn_places(editor: &mut Editor, changed: &mut Changed) -> Attempt<()> {
    let names: Vec<_> = changed.ignored.keys().cloned().collect();
    for name in names {
        let Some((wire, place)) = other_place(editor, &name) else {
            continue;
        };
        let seen = "the update changed the value when the request had it at this location";
        editor.try_facts(
            |driver| driver.learn_entry("update_places", (&wire, &place), seen),
            |editor| {
                let again = editor.try_once(&editor.changes(|attribute| attribute.name == name))?;
                let is_stored = again.stored.contains_key(&name);
                changed.absorb(Changed {
                    stored: again.stored,
                    ..Changed::default()
                });
                Ok(is_stored)
            },
        )?;
    }
    Ok(())
}

fn other_place(editor: &Editor, name: &str) -> Option<(String, String)> {
    let (driver, api) = (&*editor.driver, editor.driver.context.api);
    let (attribute, update) = (driver.attribute(name)?, driver.resource().update.as_ref()?);
    let wire = attribute.wire_name();
    let body = Body::request(api, driver.context.operation(update)?)?;
    let documented = body.children(api).into_iter().find_map(|(holder, inner)| {
        let found = inner
            .child_names()
            .find(|child| is_same_name(child, wire))?;
        Some(spelled(&[holder, found]))
    });
    let mut holders = objects(&editor.object.snapshot.shown).into_iter();
    let shown = holders.find(|(path, holder)| {
        !path.is_empty() && holder.get(wire).is_some() && attribute.read_as.starts_with(path)
    });
    let place = documented.or(shown.map(|_| spelled(&attribute.read_as)))?;
    // A stated list of places would take the place of those that are inferred.
    let is_free = update.moves.is_empty() || driver.facts.contains_key("update_places");
    is_free.then(|| (wire.to_owned(), place))
}

/// Without an update every change replaces the object, so the server must say that the call only
/// creates. A refusal of the caller or of a value does not show that, and a switch that the probe
/// has not tried, such as `overwrite`, may be all that the call lacks.
fn refuses_existing_objects(editor: &Editor, changed: &Changed) -> bool {
    let resource = editor.driver.resource();
    let [create, update] =
        [&resource.create, &resource.update].map(|call| call.as_ref().map(ToString::to_string));
    let says_so = changed.refusal.as_ref().is_some_and(|last| {
        matches!(last.status, Some(400 | 409 | 422))
            && refusal::says_only(&last.body, DUPLICATE, &[&resource.name])
    });
    let context = editor.driver.context;
    let call = create.as_ref().and_then(|create| context.operation(create));
    let mut parameters = call.into_iter().flat_map(|call| &call.parameters);
    let has_switch = parameters
        .any(|parameter| !parameter.required && parameter.place == Place::Query)
        || editor
            .driver
            .attributes()
            .any(|found| OVERWRITING.occurs_in(&found.name));
    create == update
        && says_so
        && !has_switch
        && changed.ignored.is_empty()
        && changed.unseen.is_empty()
}
