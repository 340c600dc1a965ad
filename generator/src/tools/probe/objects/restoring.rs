//! Puts back what the probe has changed in a singleton, and nothing that somebody else has.

use std::time::Duration;

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::is_blank;

use super::deleting::require_gone;
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::json::Arguments;
use crate::tools::probe::engine::results::Snapshot;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::journal::Entry;
use crate::tools::probe::values::arguments::{is_sampled, sample};

/// How long a read may lag behind the update.
const PATIENCE: Duration = Duration::from_secs(5);

/// Restores the singleton with this number in the journal, and reads it to be sure.
pub fn restore(driver: &Driver, number: usize, id: &str) -> Attempt<()> {
    let entry = driver.context.journal().entry(number)?;
    let old = entry.restore.clone().unwrap_or_default();
    let changed = |now: &Snapshot| -> (Vec<&str>, Vec<&str>) {
        let differing = old
            .iter()
            .filter(|(name, value)| now.state[*name] != **value);
        let names = differing.map(|(name, _)| name.as_str());
        names.partition(|name| is_by_probe(driver, &entry, name, &now.state[*name]))
    };
    let mut snapshot = driver.look(id);
    if snapshot.is_absent() {
        if !entry.is_deleted {
            require_gone(driver, &entry, id)?;
        }
        return Ok(driver.context.journal().remove(number)?);
    }
    let (ours, mut error) = (changed(&snapshot).0, None);
    if snapshot.error.is_none() && !ours.is_empty() {
        let value = |(name, old): (&String, &Json)| match ours.contains(&name.as_str()) {
            true => (name.clone(), old.clone()),
            false => (name.clone(), snapshot.state[name].clone()),
        };
        let arguments: Arguments = old.iter().map(value).collect();
        error = driver
            .update(&snapshot.object, &arguments, PATIENCE, None)
            .error;
        snapshot = driver.look(id);
    }
    if let Some(error) = snapshot.error {
        return Err(format!("the object may not have its original values. {error}").into());
    }
    let message = match changed(&snapshot) {
        (ours, _) if !ours.is_empty() => {
            let error = error.unwrap_or_default();
            format!("`{}` could not be restored. {error}", ours.join("`, `"))
        }
        (_, others) if !others.is_empty() => {
            format!(
                "someone else may have changed `{}`, so the probe did not restore that value",
                others.join("`, `")
            )
        }
        _ => return Ok(driver.context.journal().remove(number)?),
    };
    Err(message.into())
}

/// Whether the probe gave an argument the value that it has now. Within one run, a server may also
/// have respelled a sample, or cleared what an update left out.
fn is_by_probe(driver: &Driver, entry: &Entry, name: &str, value: &Json) -> bool {
    let resource = driver.resource();
    entry.marker.is_in_text(&value.to_string())
        || (0..2).any(|position| sample(resource, position).get(name) == Some(value))
        || entry.is_recent && (is_sampled(resource, name) || is_blank(value))
}
