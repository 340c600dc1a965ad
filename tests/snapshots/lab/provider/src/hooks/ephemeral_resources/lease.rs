//! An ephemeral resource's hooks, each in a form that a test can observe.

use tfsmith_runtime::rest::{Call, Hooks, Outcome, Request};
use tfsmith_runtime::{Result, async_trait};

use crate::generated::ephemeral_resources::lease::view::Lease;

pub fn hooks() -> impl Hooks {
    LeaseHooks
}

struct LeaseHooks;

#[async_trait]
impl Hooks for LeaseHooks {
    type Model = Lease;

    async fn before_request(&self, call: &Call<'_, Lease>, request: &mut Request) -> Result<()> {
        request.set_header("X-Stage", &format!("{:?}", call.stage));
        Ok(())
    }

    async fn close(&self, call: &Call<'_, Lease>) -> Result<Outcome<()>> {
        Ok(match call.object.get(Lease::ID).known().as_deref() {
            Some("shared") => Outcome::Done(()),
            _ => Outcome::Generated,
        })
    }
}
