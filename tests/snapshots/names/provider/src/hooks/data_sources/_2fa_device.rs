//! Hooks for `names_2fa_device`. tfsmith created this file and will not change it.

use tfsmith_runtime::async_trait;
use tfsmith_runtime::rest::Hooks;

use crate::generated::data_sources::_2fa_device::view::Model2faDevice;

pub fn hooks() -> impl Hooks {
    Model2faDeviceHooks
}

struct Model2faDeviceHooks;

// Override any of `transforms`, `validate`, `before_request`, `after_response` and `read`.
// `cargo doc -p tfsmith-runtime --open` says when each hook runs.
#[async_trait]
impl Hooks for Model2faDeviceHooks {
    type Model = Model2faDevice;
}

#[cfg(test)]
mod tests {
    use tfsmith_runtime::Result;
    use tfsmith_runtime::testing::Harness;

    // `Harness` also validates, creates and reads, with values written as JSON.
    #[test]
    fn values_that_are_not_known_yet_are_valid() -> Result<()> {
        let provider = Harness::new(crate::generated::provider())?;
        provider.validate_unknown("data.2fa_device")
    }
}
