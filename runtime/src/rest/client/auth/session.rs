//! The credentials that have to be fetched, kept for as long as they last.

use std::collections::BTreeMap;

use tokio::sync::Mutex;

use super::credential::Credential;
use super::oauth::SignIn;
use crate::provider::{Diagnostic, Result};
use crate::rest::Client;
use crate::rest::table::OAuth2;

/// Its lock makes parallel requests share one sign-in.
#[derive(Default)]
pub struct Session(Mutex<Held>);

#[derive(Default)]
struct Held {
    /// What the `sign_in` hook gave.
    from_hook: Option<Credential>,
    /// The API refused the configured token, and the hook had something else.
    needs_hook: bool,
    /// By the name of the OAuth2 scheme.
    schemes: BTreeMap<&'static str, (Option<Credential>, SignIn)>,
}

impl Session {
    /// The hook's credential, or else a token for `scheme`. `client` must be one that is signing in.
    pub(super) async fn credential(
        &self,
        client: &Client<'_>,
        scheme: Option<(&'static str, &'static OAuth2)>,
    ) -> Result<Option<Credential>> {
        let held = &mut *self.0.lock().await;
        held.forget(Credential::is_due);
        let token = scheme.and_then(|(name, _)| held.schemes.get(name)?.0.as_ref());
        if let Some(credential) = held.from_hook.as_ref().or(token) {
            return Ok(Some(credential.clone()));
        }
        held.from_hook = client.api.hooks.sign_in(client).await?;
        let (None, Some((name, flows))) = (&held.from_hook, scheme) else {
            return Ok(held.from_hook.clone());
        };
        let (token, sign_in) = held.schemes.entry(name).or_default();
        *token = Some(sign_in.token(client, flows).await?);
        Ok(token.clone())
    }

    pub(super) async fn forget(&self, refused: &Credential) {
        self.0.lock().await.forget(|held| held == refused);
    }

    pub(super) async fn needs_hook(&self) -> bool {
        self.0.lock().await.needs_hook
    }

    /// Turns to the hook after the configured token was refused, since a hook may exchange that
    /// very token. Says whether there is now something else to try.
    pub(super) async fn turn_to_hook(&self, client: &Client<'_>) -> bool {
        let held = &mut *self.0.lock().await;
        if !held.needs_hook && held.from_hook.is_none() {
            // If the hook has nothing to go on, the refusal is the error to show.
            held.from_hook = client.api.hooks.sign_in(client).await.ok().flatten();
        }
        if !held.needs_hook && held.from_hook.is_some() {
            held.needs_hook = true;
            client.context.warn(Diagnostic::new(
                "The API refused the configured token alone, so the provider signed in",
            ));
        }
        held.needs_hook
    }
}

impl Held {
    fn forget(&mut self, is_spent: impl Fn(&Credential) -> bool) {
        let tokens = self.schemes.values_mut().map(|(token, _)| token);
        for slot in tokens.chain([&mut self.from_hook]) {
            slot.take_if(|credential| is_spent(credential));
        }
    }
}
