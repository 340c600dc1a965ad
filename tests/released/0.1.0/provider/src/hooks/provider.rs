//! Every hook of the provider.

use std::time::Duration;

use tfsmith_runtime::rest::{Api, Client, Credential, ProviderHooks, Request};
use tfsmith_runtime::*;

pub fn hooks() -> impl ProviderHooks {
    Depot
}

struct Depot;

#[async_trait]
impl ProviderHooks for Depot {
    fn settings(&self) -> Vec<Attribute> {
        vec![Attribute::string("clerk")]
    }

    fn register(&self, registry: &mut Registry, api: &Configured<Api>) {
        registry.data_source("health", Health(api.clone()));
    }

    async fn sign_in(&self, client: &Client<'_>) -> Result<Option<Credential>> {
        let Some(clerk) = client.settings().get("clerk").as_str() else {
            return Ok(Some(Credential::header("X-Key", "guest")));
        };
        let request = Request::new("POST", "/session").with_form(json!({ "clerk": clerk }));
        let session = client.send(request.repeatable()).await?.json()?;
        let token = session["token"].as_str().unwrap_or_default();
        Ok(Some(
            Credential::bearer(token).expires_in(Duration::from_secs(600)),
        ))
    }

    async fn sign(&self, _: &Client<'_>, request: &mut Request) -> Result<()> {
        let signature = format!(
            "{} {} {} {}",
            request.method(),
            request.url().len(),
            request.header("x-depot").unwrap_or("0"),
            request.body_bytes().len()
        );
        request.set_header("X-Signature", &signature);
        Ok(())
    }
}

struct Health(Configured<Api>);

#[async_trait]
impl DataSource for Health {
    fn schema(&self) -> Schema {
        Schema::new([Attribute::number("status").computed()])
    }

    async fn read(&self, context: &Context, mut config: Value) -> Result<Value> {
        let api = self.0.get()?;
        let request = Request::new("POST", "/internal/health").with_json(json!({}));
        let response = api.client(context).exchange(request.anonymous()).await?;
        config.set("status", i64::from(response.status()));
        Ok(config)
    }
}
