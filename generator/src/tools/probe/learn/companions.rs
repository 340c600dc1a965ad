//! Values that an update ignores unless another is sent with them.

use super::batches::{Changed, Editor};
use crate::spec::{Attribute, Flag, UpdateStyle};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::values::harmless::{is_argument, is_gate};

const MOST_COMPANIONS: usize = 3;

/// Sends what was ignored again, beside the object's other values, and narrows those down to the
/// one that makes the difference.
pub fn learn(editor: &mut Editor, changed: &mut Changed) -> Attempt<()> {
    for _ in 0..MOST_COMPANIONS {
        let ignored: Vec<_> = changed.ignored.keys().cloned().collect();
        let mut found = None;
        for suspects in unsent(editor, changed) {
            let taken = taken_with(editor, &suspects, &ignored)?;
            if let Some(witness) = taken.first() {
                found = narrow(editor, suspects, witness)?.map(|companion| (companion, taken));
                break;
            }
        }
        let Some((companion, taken)) = found else {
            break;
        };
        always_send(editor.driver, &[companion]);
        editor.sync()?;
        // The others that were taken may have had another companion.
        let again = editor.changes(|attribute| taken.contains(&attribute.name));
        changed.absorb(editor.try_all(again)?);
    }
    Ok(())
}

fn always_send(driver: &mut Driver, names: &[String]) {
    for name in names {
        driver.learn_of(
            name,
            "always_send",
            true,
            "an update ignored some values unless this attribute was sent too",
        );
    }
}

/// The arguments that have a value which updates leave out: the gates, and the others.
fn unsent(editor: &Editor, changed: &Changed) -> [Vec<String>; 2] {
    let is_sent = |attribute: &Attribute| match editor.driver.resource().update_style {
        UpdateStyle::Full => true,
        UpdateStyle::Configured => editor.object.arguments.contains_key(&attribute.name),
        UpdateStyle::Changed => false,
    };
    let is_suspect = |attribute: &&Attribute| {
        is_argument(attribute)
            && editor.is_in_main_update(attribute)
            && !is_sent(attribute)
            && !attribute.has(Flag::AlwaysSent)
            && !attribute.has(Flag::Parameter)
            && attribute.r#type.element().is_none()
            && !changed.ignored.contains_key(&attribute.name)
            && !editor.object.snapshot.state[&attribute.name].is_null()
    };
    [true, false].map(|wants_gates| {
        let suspects = editor.driver.attributes().filter(is_suspect);
        let suspects = suspects.filter(|attribute| is_gate(attribute) == wants_gates);
        suspects.map(|attribute| attribute.name.clone()).collect()
    })
}

/// The one of `suspects` with which `witness` changes, and without which it does not.
fn narrow(
    editor: &mut Editor,
    mut suspects: Vec<String>,
    witness: &String,
) -> Attempt<Option<String>> {
    let witness = std::slice::from_ref(witness);
    let mut is_proved = true;
    while suspects.len() > 1 {
        let rest = suspects.split_off(suspects.len() / 2);
        is_proved = !taken_with(editor, &suspects, witness)?.is_empty();
        if !is_proved {
            suspects = rest;
        }
    }
    is_proved = is_proved || !taken_with(editor, &suspects, witness)?.is_empty();
    // The control: a read that lags, or a deferred change, would look the same so far.
    let alone = editor.changes(|attribute| witness.contains(&attribute.name));
    is_proved = is_proved && !editor.try_once(&alone)?.ignored.is_empty();
    Ok(suspects.pop().filter(|_| is_proved))
}

/// Changes the arguments in `wanted` while `companions` are always sent, and names those that took.
fn taken_with(
    editor: &mut Editor,
    companions: &[String],
    wanted: &[String],
) -> Attempt<Vec<String>> {
    let changes = editor.changes(|attribute| wanted.contains(&attribute.name));
    let mut taken = Vec::new();
    if !companions.is_empty() && !changes.is_empty() {
        editor.try_facts(
            |driver| always_send(driver, companions),
            |editor| {
                taken.extend(editor.try_once(&changes)?.stored.keys().cloned());
                Ok(false)
            },
        )?;
    }
    Ok(taken)
}
