//! The shop takes a token, and people have a password. The provider also has a function.

use tfsmith_runtime::rest::{Api, Client, Credential, ProviderHooks, Request};
use tfsmith_runtime::{Configured, Error, Registry, Result, async_trait, json};

pub fn hooks() -> impl ProviderHooks {
    Provider
}

struct Provider;

#[async_trait]
impl ProviderHooks for Provider {
    fn register(&self, registry: &mut Registry, _: &Configured<Api>) {
        registry.function("compute_tax", crate::tax::ComputeTax);
    }

    async fn sign_in(&self, client: &Client<'_>) -> Result<Option<Credential>> {
        let setting = |name: &str| {
            client.settings().get(name).as_str().ok_or_else(|| {
                let variable = format!("HASHICUPS_{}", name.to_uppercase());
                Error::new(format!("`{name}` is not set"))
                    .detail(format!("Set it in the provider block, or set {variable}."))
            })
        };
        let body = json!({ "username": setting("username")?, "password": setting("password")? });
        let request = Request::new("POST", "/signin").with_json(body).repeatable();
        let session = client.send(request).await?.json()?;
        match session["token"].as_str() {
            Some(token) => Ok(Some(Credential::header("Authorization", token))),
            None => Err(Error::new("Signing in gave no token")),
        }
    }
}
