//! Hooks for `names_type`. tfsmith created this file and will not change it.

use tfsmith_runtime::async_trait;
use tfsmith_runtime::rest::Hooks;

use crate::generated::resources::type_::view::Type;

pub fn hooks() -> impl Hooks {
    TypeHooks
}

struct TypeHooks;

// Override any of `transforms`, `validate`, `plan`, `before_request`, `after_response`, `create`,
// `read`, `update`, `delete`, `import` and `upgrade`.
// `cargo doc -p tfsmith-runtime --open` says when each hook runs.
#[async_trait]
impl Hooks for TypeHooks {
    type Model = Type;
}

#[cfg(test)]
mod tests {
    use tfsmith_runtime::Result;
    use tfsmith_runtime::testing::Harness;

    // `Harness` also validates, creates and reads, with values written as JSON.
    #[test]
    fn values_that_are_not_known_yet_are_valid() -> Result<()> {
        let provider = Harness::new(crate::generated::provider())?;
        provider.validate_unknown("type")
    }
}
