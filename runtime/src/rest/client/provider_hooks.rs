use async_trait::async_trait;

use super::{Api, Client, Credential, Request};
use crate::provider::{Configured, Registry, Result};
use crate::schema::Attribute;

/// Hooks for the whole provider. Every method has a default.
#[async_trait]
pub trait ProviderHooks: Send + Sync + 'static {
    /// Further arguments for the provider block, to be read with [`Client::settings`]. A string
    /// falls back to the environment like the generated ones. Runs whenever the schema is needed.
    fn settings(&self) -> Vec<Attribute> {
        Vec::new()
    }

    /// Adds hand-written resources, functions and so on. Runs once at start, after the generated ones
    /// were added, so it can also replace one. `api` is filled in when the provider is configured.
    fn register(&self, _registry: &mut Registry, _api: &Configured<Api>) {}

    /// Exchanges settings for a credential. Runs before the first request that needs one, and
    /// again when that expires or is refused with 401. With a configured token, it runs only once
    /// that is refused. `client` sends no credentials here. An error fails the request that was
    /// waiting.
    async fn sign_in(&self, _client: &Client<'_>) -> Result<Option<Credential>> {
        Ok(None)
    }

    /// Changes a finished request, to sign it for example. Runs last, before every try of every
    /// request that carries credentials, and so never for another origin. An error fails the
    /// request unsent.
    async fn sign(&self, _client: &Client<'_>, _request: &mut Request) -> Result<()> {
        Ok(())
    }
}
