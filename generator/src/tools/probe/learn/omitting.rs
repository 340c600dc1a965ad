//! What an update does to the values that it is not sent, and to the outputs.

use tfsmith_runtime::Value;
use tfsmith_runtime::rest::judgement::{is_blank, looks_masked};

use super::batches::{Changed, Editor};
use super::comparing::holds;
use crate::infer::vocabulary::{CHANGE, CHANGED, STATUS, TALLY};
use crate::spec::{Attribute, Flag, Mode, Type, UpdateStyle};
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::marker::is_made_up;

/// Leaves values out of an update, to see whether they survive.
pub fn learn_update_style(editor: &mut Editor, changed: &Changed) -> Attempt<()> {
    let style = editor.driver.resource().update_style;
    let is_witness = |editor: &Editor, attribute: &Attribute| {
        changed.stored.contains_key(&attribute.name)
            && attribute.mode == Mode::Optional
            && !attribute.has(Flag::AlwaysSent)
            && editor.is_in_main_update(attribute)
            && !editor.object.is_known_by(editor.driver, &attribute.name)
    };
    let control = (editor.control(&changed.stored, |attribute| !is_witness(editor, attribute)))
        .or_else(|| editor.control(&changed.stored, |_| true));
    let Some(control) = control.filter(|_| style != UpdateStyle::Full) else {
        return Ok(());
    };
    let witnesses = editor
        .driver
        .attributes()
        .filter(|found| is_witness(editor, found) && !control.contains_key(&found.name));
    let witnesses: Vec<_> = witnesses.cloned().collect();
    let before = editor.object.snapshot.state.clone();
    let mut is_reset = resets_unsent_arguments(editor);
    if let Some(edit) = editor
        .omitting(&witnesses)
        .filter(|_| !witnesses.is_empty() && !is_reset)
    {
        if !editor.send(&control, Some(edit))?.is_accepted() {
            return Ok(());
        }
        editor.object.arguments.extend(control);
        let after = &editor.object.snapshot.state;
        is_reset = (witnesses.iter()).any(|found| {
            !holds(
                editor.driver,
                found,
                &before[&found.name],
                &after[&found.name],
            )
        });
    }
    if is_reset {
        editor.driver.learn(
            "update_style",
            UpdateStyle::Full,
            "an update reset the values that the request omitted",
        );
    }
    editor.sync()
}

/// Whether updates have emptied an argument that the server had given a value.
fn resets_unsent_arguments(editor: &Editor) -> bool {
    let (initial, now) = (&editor.object.initial.state, &editor.object.snapshot.state);
    editor.driver.attributes().any(|attribute| {
        let name = &attribute.name;
        attribute.mode == Mode::Optional
            && editor.is_in_main_update(attribute)
            && editor.object.side_effects.contains(name)
            && !is_blank(&initial[name])
            && is_blank(&now[name])
    })
}

/// Leaves each masked secret out of a replacing update. The mask shows that the secret was kept
/// only if there was none before the secret was set.
pub fn learn_kept_secrets(editor: &mut Editor, changed: &Changed) -> Attempt<()> {
    let (initial, before) = (
        &editor.object.initial.state,
        editor.object.snapshot.state.clone(),
    );
    let is_telling = |attribute: &&Attribute| {
        let name = &attribute.name;
        attribute.has(Flag::Sensitive)
            && !attribute.has(Flag::KeptIfOmitted)
            && changed.unseen.contains_key(name)
            && is_blank(&initial[name])
            && looks_masked(&Value::from(&before[name]))
    };
    let secrets: Vec<_> = editor
        .driver
        .attributes()
        .filter(is_telling)
        .cloned()
        .collect();
    let is_replacing = editor.driver.resource().update_style == UpdateStyle::Full;
    let experiment = editor
        .control(&changed.stored, |_| true)
        .zip(editor.omitting(&secrets));
    let Some((control, edit)) = experiment.filter(|_| is_replacing && !secrets.is_empty()) else {
        return Ok(());
    };
    if !editor.send(&control, Some(edit))?.is_accepted() {
        return Ok(());
    }
    let after = editor.object.snapshot.state.clone();
    let has_taken = control.keys().all(|name| after[name] != before[name]);
    editor.object.arguments.extend(control);
    for secret in secrets
        .iter()
        .filter(|secret| has_taken && after[&secret.name] == before[&secret.name])
    {
        editor.driver.learn_of(
            &secret.name,
            "kept_if_omitted",
            true,
            "an update that omitted the secret left it set",
        );
    }
    editor.sync()
}

/// Learns from all updates so far which outputs they change, and which they leave alone.
pub fn learn_outputs(editor: &mut Editor, changed: &Changed) -> Attempt<()> {
    let (driver, object) = (&mut *editor.driver, &*editor.object);
    if !object.moved_by.is_empty()
        && object
            .moved_by
            .iter()
            .any(|name| !driver.resource().key_follows.contains(name))
    {
        let wire = |name: &String| Some(driver.attribute(name)?.wire_name().to_owned());
        let names: Vec<_> = object.moved_by.iter().filter_map(wire).collect();
        driver.learn(
            "key_follows",
            names,
            "a change of these attributes gave the object another key",
        );
    }
    let outputs = driver
        .attributes()
        .filter(|attribute| attribute.mode == Mode::Computed && !driver.is_in_id(&attribute.name));
    for output in outputs.cloned().collect::<Vec<_>>() {
        let (name, value) = (&output.name, &object.snapshot.state[&output.name]);
        // Whether a clock ticks during the probe is chance, and other things move a count or a status.
        let moves_by_itself = output.r#type == Type::DateTime
            || [CHANGE, CHANGED, STATUS, TALLY]
                .iter()
                .any(|words| words.occurs_in(name));
        if !object.side_effects.contains(name) {
            if output.has(Flag::Volatile)
                && !moves_by_itself
                && changed.stored.len() > 1
                && !is_blank(value)
            {
                driver.learn_of(name, "stable", true, "updates did not change the value");
            }
        } else if !output.has(Flag::Volatile) && !is_made_up(value) {
            driver.learn_of(name, "stable", false, "an update changed the value");
        }
    }
    editor.sync()
}
