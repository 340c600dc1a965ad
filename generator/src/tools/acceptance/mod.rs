//! Takes resources' examples through their life in the real CLI.
//!
//! All go through each step together, in one module, which orders parents first and keeps the
//! number of CLI runs the same for any number of resources.

mod cases;
mod cli;
mod report;
mod steps;

pub use cases::cases;
pub use cli::Cli;
pub use report::{junit, table};
pub use steps::run;

use crate::spec::{Creation, Resource};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Create,
    Plan,
    Update,
    Import,
    /// A change made outside Terraform shows in the plan.
    Drift,
    Destroy,
    /// So does a deletion.
    Vanish,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Open,
    Passed,
    Failed(Step, String),
    Skipped(String),
}

pub struct Case<'a> {
    pub resource: &'a Resource,
    /// The resource's position in the specification.
    position: usize,
    pub type_name: String,
    pub example: String,
    /// The positions of the cases that it refers to.
    parents: Vec<usize>,
    /// Arguments, as HCL, in place of the example's: references to parents, and then an update.
    links: Vec<(String, String)>,
    update: Vec<(String, String)>,
    /// Arguments that the example sets, and that an attachment then changes.
    attached: Vec<&'a str>,
    pub verdict: Verdict,
    /// No change outside Terraform could be made that a read should show.
    cannot_drift: bool,
}

impl Case<'_> {
    fn address(&self) -> String {
        format!("{}.example", self.type_name)
    }

    /// The CLI gives no address for a failed import or delete, but the error names its operation.
    fn is_subject_of(&self, diagnostic: &cli::Diagnostic) -> bool {
        let mut operations = [&self.resource.read, &self.resource.delete]
            .into_iter()
            .flatten();
        match &diagnostic.subject {
            Some(type_name) => *type_name == self.type_name,
            None => {
                diagnostic.text.contains(&self.address())
                    || operations
                        .any(|operation| diagnostic.summary.starts_with(&format!("{operation} ")))
            }
        }
    }

    fn can_vanish(&self) -> bool {
        self.resource.delete.is_some() && self.resource.creation != Creation::Adopt
    }

    fn fail(&mut self, step: Step, cause: impl ToString) {
        if self.verdict == Verdict::Open {
            self.verdict = Verdict::Failed(step, cause.to_string());
        }
    }
}
