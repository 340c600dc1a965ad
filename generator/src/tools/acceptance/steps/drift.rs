//! A change that Terraform does not know of must show in its next plan.

use serde_json::Value as Json;

use super::{Batch, STATE};
use crate::base::problem::Result;
use crate::output::write;
use crate::spec::{Attribute, Flag, Mode};
use crate::tools::acceptance::{Case, Step};

impl Batch<'_, '_> {
    /// Undoes the update from a copy of the state, which to the original is a change made outside.
    pub(super) fn drift(&mut self, valid: &[usize]) -> Result<()> {
        self.announce("Changing, outside Terraform,");
        let (folder, outside) = (self.folder.clone(), self.folder.join("outside"));
        self.write_module(&outside, valid, &[])?;
        write::file(&outside.join(STATE), &self.state().to_string())?;
        for (index, change) in self.changes(Step::Drift, &outside)? {
            self.cases[index].cannot_drift = !should_show(&self.cases[index], &change);
        }
        if self
            .open()
            .iter()
            .all(|index| self.cases[*index].cannot_drift)
        {
            return Ok(());
        }
        let apply = ["apply", "-auto-approve", "-parallelism=4"];
        self.attempt(Step::Drift, &outside, &apply, &|_| Ok(()))?;
        let changes = self.changes(Step::Drift, &folder);
        // The copy is the truth now, and cleaning up needs that.
        if let Ok(state) = std::fs::read_to_string(outside.join(STATE)) {
            write::file(&folder.join(STATE), &state)?;
        }
        for (index, change) in changes? {
            let case = &mut self.cases[index];
            if !case.cannot_drift && change["actions"][0] == "no-op" {
                case.fail(
                    Step::Drift,
                    "A change made outside Terraform does not show in the plan.",
                );
            }
        }
        Ok(())
    }
}

/// Whether a planned change alters something that a read ought to show. An API may keep a secret,
/// or some arguments, to itself. If it shows none, the provider is blind.
fn should_show(case: &Case, change: &Json) -> bool {
    let arguments = || {
        let others = [Flag::Parameter, Flag::Sensitive, Flag::Local];
        let all = case.resource.attributes.iter();
        all.filter(move |attribute| {
            attribute.mode != Mode::Computed && !others.iter().any(|flag| attribute.has(*flag))
        })
    };
    let is_read =
        |attribute: &Attribute| !attribute.has(Flag::Unread) && !attribute.has(Flag::Opaque);
    let is_blind = !arguments().any(is_read);
    let is_changed = |attribute: &&Attribute| {
        let after = &change["after"][&attribute.name];
        let is_updated = case.update.iter().any(|(name, _)| *name == attribute.name);
        is_updated && !after.is_null() && *after != change["before"][&attribute.name]
    };
    arguments()
        .filter(is_changed)
        .any(|attribute| is_blind || is_read(attribute))
}
