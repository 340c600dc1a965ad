//! Gitea accepts a new secret in an update and keeps the old one.

use tfsmith_runtime::rest::Hooks;
use tfsmith_runtime::{Context, Path, Result, View};

use crate::generated::resources::webhook::view::Webhook;

pub fn hooks() -> impl Hooks {
    WebhookHooks
}

struct WebhookHooks;

impl Hooks for WebhookHooks {
    type Model = Webhook;

    fn plan(
        &self,
        _: &Context,
        prior: Option<&View<Webhook>>,
        planned: &mut View<Webhook>,
        replace: &mut Vec<Path>,
    ) -> Result<()> {
        let secret = |hook: &View<Webhook>| hook.get(Webhook::CONFIG).known()?.remove("secret");
        // An imported hook has no secret in state, and is not replaced to learn it.
        if prior
            .and_then(secret)
            .is_some_and(|old| Some(old) != secret(planned))
        {
            replace.push(Webhook::CONFIG.into());
        }
        Ok(())
    }
}
