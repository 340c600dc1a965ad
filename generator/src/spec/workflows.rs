use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::record;

record! {
    /// The GitHub Actions workflows.
    Workflows {
        ; optional
        /// The shell commands that put tfsmith on PATH. By default the workflows build tfsmith from the
        /// source that this copy came from.
        ///
        /// Example: `./ci/install-tfsmith.sh`
        install: Option<String>,
        /// The workflows not to generate.
        ///
        /// Example: `[update]`
        skip: Vec<Workflow>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Workflow {
    Test,
    Release,
    Update,
}
