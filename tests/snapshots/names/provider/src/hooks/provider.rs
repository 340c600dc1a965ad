//! Hooks for the whole provider. tfsmith created this file and will not change it.

use tfsmith_runtime::async_trait;
use tfsmith_runtime::rest::ProviderHooks;

pub fn hooks() -> impl ProviderHooks {
    Provider
}

struct Provider;

// Override any of `settings`, `register`, `sign_in` and `sign`.
// `cargo doc -p tfsmith-runtime --open` says when each hook runs.
#[async_trait]
impl ProviderHooks for Provider {}
