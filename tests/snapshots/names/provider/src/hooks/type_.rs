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
// `cargo doc -p tfsmith-runtime --open` says when each runs.
#[async_trait]
impl Hooks for TypeHooks {
    type Model = Type;
}
