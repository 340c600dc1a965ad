//! Hooks for `names_nul`. tfsmith created this file and will not change it.

use tfsmith_runtime::async_trait;
use tfsmith_runtime::rest::Hooks;

use crate::generated::data_sources::nul_::view::Nul;

pub fn hooks() -> impl Hooks {
    NulHooks
}

struct NulHooks;

// Override any of `transforms`, `validate`, `before_request`, `after_response` and `read`.
// `cargo doc -p tfsmith-runtime --open` says when each hook runs.
#[async_trait]
impl Hooks for NulHooks {
    type Model = Nul;
}

#[cfg(test)]
mod tests {
    use tfsmith_runtime::Result;
    use tfsmith_runtime::testing::Harness;

    // `Harness` also validates, creates and reads, with values written as JSON.
    #[test]
    fn values_that_are_not_known_yet_are_valid() -> Result<()> {
        let provider = Harness::new(crate::generated::provider())?;
        provider.validate_unknown("data.nul")
    }
}
