use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::record;

record! {
    /// The GitHub Actions workflows.
    Workflows {
        ; optional
        /// The shell commands that put tfsmith on PATH, in place of building it from where this one came.
        install: Option<String>,
        /// Those not to write.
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
