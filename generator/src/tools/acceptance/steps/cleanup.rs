//! Destroys what was created, and names what is left.

use super::{Batch, INTERRUPTED, STATE};
use crate::base::problem::Problem;
use crate::base::words::count;
use crate::output::write;
use crate::tools::acceptance::{Step, Verdict};
use serde_json::Value as Json;
use std::fs;
use std::sync::atomic::Ordering;

impl Batch<'_, '_> {
    /// Runs whatever happened before. It names what is left, and then keeps the folder.
    pub(super) fn destroy(&mut self) -> Option<Problem> {
        let (created, was_interrupted) = (self.state(), INTERRUPTED.load(Ordering::SeqCst));
        // A failed read must not stand in the way. What a failed delete held up gets a second try.
        let (mut left, mut diagnostics) = (self.objects(), Vec::new());
        for _ in 0..2 {
            if !left.is_empty() {
                eprintln!("Destroying {}", count(left.len(), "resource"));
                diagnostics = self.cli.run(
                    &self.folder,
                    &[
                        "destroy",
                        "-auto-approve",
                        "-refresh=false",
                        "-parallelism=4",
                    ],
                );
                left = self.objects();
            }
        }
        if left.is_empty()
            && !created.is_null()
            && write::file(&self.folder.join(STATE), &created.to_string()).is_ok()
        {
            left = self.survivors();
        }
        for index in self.open() {
            let case = &mut self.cases[index];
            if left.iter().any(|(address, _)| *address == case.address()) {
                let own = diagnostics
                    .iter()
                    .find(|diagnostic| diagnostic.is_error && case.is_subject_of(diagnostic));
                case.fail(
                    Step::Destroy,
                    own.map_or(
                        "The object still exists, or the provider cannot confirm that it is gone.",
                        |diagnostic| &diagnostic.text,
                    ),
                );
            } else if !was_interrupted {
                case.verdict = Verdict::Passed;
            }
        }
        if left.is_empty() {
            _ = fs::remove_dir_all(&self.folder);
            return None;
        }
        let named = left.iter().map(|(address, attributes)| {
            let case = self.cases.iter().find(|case| case.address() == *address);
            format!(
                "\n    {address} {}",
                case.map(|case| case.resource.import_id_of(attributes))
                    .unwrap_or_default()
            )
        });
        Some(Problem::new(
            self.folder.display(),
            format!(
                "these objects could not be removed:{}",
                named.collect::<String>()
            ),
            "remove them by hand, or run `tfsmith dev -- terraform -chdir=THAT_FOLDER destroy`",
        ))
    }

    /// The objects in state that the server still shows, though it was asked to delete them.
    fn survivors(&mut self) -> Vec<(String, Json)> {
        let refresh = ["plan", "-refresh-only", "-out=plan"];
        let diagnostics = self.cli.run(&self.folder, &refresh);
        // To this state the deletion was made outside Terraform, so a read must take it calmly.
        let errors = || diagnostics.iter().filter(|diagnostic| diagnostic.is_error);
        for index in self.open() {
            let case = &mut self.cases[index];
            if let Some(error) =
                errors().find(|diagnostic| case.can_vanish() && case.is_subject_of(diagnostic))
            {
                case.fail(Step::Vanish, &error.text);
            }
        }
        let has_failed = errors().next().is_some();
        let plan = self.cli.show(&self.folder, "plan");
        let shown: Vec<_> = plan["prior_state"]["values"]["root_module"]["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|value| &value["address"])
            .collect();
        let is_deletable = |address: &String| {
            let mut cases = self.cases.iter();
            cases.any(|case| case.address() == *address && case.can_vanish())
        };
        self.objects()
            .into_iter()
            .filter(|(address, _)| {
                !has_failed && shown.iter().any(|other| *other == address) && is_deletable(address)
            })
            .collect()
    }
}
