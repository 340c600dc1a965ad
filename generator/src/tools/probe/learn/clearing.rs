//! Each argument's default, and how removing it from a configuration really clears it.

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::is_blank;

use super::batches::{Changed, Editor};
use super::comparing::holds;
use crate::spec::{Attribute, Flag, Mode, Type};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::Verdict;
use crate::tools::probe::engine::json::Arguments;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::objects::object::ProbeObject;
use crate::tools::probe::values::harmless::{is_argument, is_general_default};
use crate::tools::probe::values::maker::parsed;

const MOST_REFUSALS: usize = 4;
const DEFAULT: &str = "server_default";

/// Takes what a new object has for arguments that its create lacked as their defaults.
/// [`confirm_defaults`] must follow on another object.
pub fn propose_defaults(driver: &mut Driver, object: &ProbeObject) {
    let is_default = |attribute: &&Attribute| {
        let value = &object.initial.state[&attribute.name];
        is_argument(attribute)
            && attribute.mode == Mode::Optional
            && ![Flag::Parameter, Flag::Deprecated, Flag::Stable]
                .iter()
                .any(|flag| attribute.has(*flag))
            && !object.arguments.contains_key(&attribute.name)
            && parsed(&attribute.server_default).as_ref() != Some(value)
            && is_general_default(attribute, value, &object.maker.values.nouns)
    };
    let names = driver
        .attributes()
        .filter(is_default)
        .map(|attribute| attribute.name.clone());
    for name in names.collect::<Vec<_>>() {
        driver.learn_of(
            &name,
            DEFAULT,
            &object.initial.state[&name],
            "two creates that omitted the attribute got this value",
        );
    }
}

/// Forgets each default that a second object does not have. With none, it forgets them all.
pub fn confirm_defaults(driver: &mut Driver, second: Option<&ProbeObject>) -> Attempt<()> {
    forget_defaults(driver, |name, default| {
        second.is_none_or(|object| object.initial.state[name] != *default)
    })
}

/// Forgets each default that an object beside the second does not have, as with a running number.
pub fn confirm_defaults_beside(driver: &mut Driver, third: &ProbeObject) -> Attempt<()> {
    forget_defaults(driver, |name, default| {
        !third.created_with.contains_key(name) && third.snapshot.state[name] != *default
    })
}

fn forget_defaults(driver: &mut Driver, is_wrong: impl Fn(&String, &Json) -> bool) -> Attempt<()> {
    let names: Vec<_> = driver
        .attributes()
        .map(|attribute| attribute.name.clone())
        .collect();
    for name in names {
        let default = driver.facts.get(&driver.key_of(&name, DEFAULT));
        if default.is_some_and(|fact| is_wrong(&name, &fact.is)) {
            driver.forget_of(&name, DEFAULT);
        }
    }
    driver.reload()
}

/// Removes the arguments that were set, and where one keeps its value, tries the other ways.
pub fn learn(editor: &mut Editor, changed: &Changed) -> Attempt<()> {
    let is_removable = |attribute: &&Attribute| {
        changed.stored.contains_key(&attribute.name)
            && attribute.mode == Mode::Optional
            && !editor.object.is_known_by(editor.driver, &attribute.name)
            && !editor.object.created_with.contains_key(&attribute.name)
    };
    let mut pending: Vec<_> = editor
        .driver
        .attributes()
        .filter(is_removable)
        .cloned()
        .collect();
    let first = remove(editor, changed, &pending)?;
    pending.retain(|attribute| first.kept.contains(&attribute.name));
    for attribute in &pending {
        editor.driver.forget_of(&attribute.name, DEFAULT);
        if attribute.has(Flag::Nullable) && attribute.server_default.is_none() {
            editor.driver.learn_of(
                &attribute.name,
                "nullable",
                false,
                "sending null did not clear the value",
            );
        }
    }
    editor.sync()?;
    for (key, flag, seen) in [
        ("nullable", Flag::Nullable, "sending null cleared the value"),
        (
            "emptiable",
            Flag::Emptiable,
            "sending an empty string cleared the value",
        ),
    ] {
        let applies = |attribute: &&Attribute| {
            !attribute.has(flag)
                && (flag == Flag::Nullable
                    || matches!(attribute.r#type, Type::String | Type::DateTime))
        };
        let tried: Vec<_> = pending.iter().filter(applies).cloned().collect();
        if tried.is_empty() {
            continue;
        }
        let mut cleared = Vec::new();
        editor.try_facts(
            |driver| {
                tried
                    .iter()
                    .for_each(|found| driver.learn_of(&found.name, key, true, seen))
            },
            |editor| {
                cleared = remove(editor, changed, &tried)?.cleared;
                Ok(false)
            },
        )?;
        for name in &cleared {
            editor.driver.learn_of(name, key, true, seen);
        }
        pending.retain(|attribute| !cleared.contains(&attribute.name));
    }
    editor.sync()
}

/// The arguments on whose removal the server gave a verdict.
#[derive(Default)]
struct Removal {
    cleared: Vec<String>,
    kept: Vec<String>,
}

fn remove(editor: &mut Editor, changed: &Changed, attributes: &[Attribute]) -> Attempt<Removal> {
    let (mut removal, mut pending) = (Removal::default(), attributes.to_vec());
    for _ in 0..MOST_REFUSALS {
        // The engine clears only what it remembers to have set, so an update must come first.
        let is_pending = |name: &String| pending.iter().any(|attribute| attribute.name == *name);
        let mut values: Arguments = changed.stored.clone();
        values.retain(|name, _| is_pending(name));
        let is_cleared =
            |name: &String| editor.object.snapshot.state[name] == editor.object.initial.state[name];
        if !values.keys().any(is_cleared) {
            let control = editor.control(&changed.stored, |found| {
                !is_pending(&found.name) || found.r#type == Type::String
            });
            values.extend(control.into_iter().flatten());
        }
        if pending.is_empty() {
            break;
        }
        let set = editor.send(&values, None)?;
        if !set.is_accepted() || set.error.is_some() {
            break;
        }
        editor.object.arguments.extend(values.clone());
        let (before, mut arguments) = (
            editor.object.snapshot.state.clone(),
            editor.object.arguments.clone(),
        );
        arguments.retain(|name, _| !is_pending(name));
        let step = editor
            .object
            .update(editor.driver, &set.object, arguments.clone(), None)?;
        if step.is_accepted() || step.error.is_none() {
            let (initial, now) = (&editor.object.initial.state, &editor.object.snapshot.state);
            for attribute in &pending {
                let (name, held) = (&attribute.name, &now[&attribute.name]);
                match is_blank(held) || *held == initial[name] {
                    true => removal.cleared.push(name.clone()),
                    false if holds(editor.driver, attribute, &before[name], held) => {
                        removal.kept.push(name.clone())
                    }
                    false => {}
                }
            }
            editor.object.arguments = arguments;
            break;
        }
        let Some(refusal) = step
            .last_write()
            .filter(|write| write.verdict() == Verdict::Refused)
        else {
            break;
        };
        let mut blamed = editor.blame(refusal, &Arguments::new());
        blamed.retain(is_pending);
        if let [only] = &pending[..] {
            blamed = vec![only.name.clone()];
        }
        if blamed.is_empty() {
            break;
        }
        pending.retain(|attribute| !blamed.contains(&attribute.name));
        removal.kept.extend(blamed);
    }
    Ok(removal)
}
