//! Hooks without their model type, so that the engine is compiled once for all resources.

use async_trait::async_trait;
use serde_json::Value as Json;

use super::{Call, Hooks, Outcome, Stage, Transforms};
use crate::provider::{Context, Plan, Result};
use crate::rest::{Client, ProviderHooks, Request, Response};
use crate::value::{Value, View};

pub struct NoHooks;

impl ProviderHooks for NoHooks {}

impl Hooks for NoHooks {
    type Model = ();
}

#[async_trait]
pub trait Erased: Send + Sync {
    fn transforms(&self) -> Transforms;
    fn validate(&self, context: &Context, config: &Value) -> Result<()>;
    fn plan(&self, context: &Context, plan: &mut Plan) -> Result<()>;
    fn upgrade(&self, version: i64, state: &mut Json) -> Result<()>;
    async fn exchange(
        &self,
        client: Client<'_>,
        stage: Stage,
        object: &Value,
        request: Request,
    ) -> Result<Response>;
    async fn create(&self, client: Client<'_>, planned: &Value) -> Result<Outcome<Value>>;
    async fn read(&self, client: Client<'_>, state: &Value) -> Result<Outcome<Option<Value>>>;
    async fn update(
        &self,
        client: Client<'_>,
        planned: &Value,
        prior: &Value,
    ) -> Result<Outcome<()>>;
    async fn delete(&self, client: Client<'_>, state: &Value) -> Result<Outcome<()>>;
    async fn import(&self, client: Client<'_>, id: &str) -> Result<Outcome<Value>>;
    async fn open(&self, client: Client<'_>, config: &Value) -> Result<Outcome<Value>>;
    async fn renew(&self, client: Client<'_>, opened: &Value) -> Result<Outcome<()>>;
    async fn close(&self, client: Client<'_>, opened: &Value) -> Result<Outcome<()>>;
    async fn invoke(&self, client: Client<'_>, config: &Value) -> Result<Outcome<()>>;
}

fn call<'a, M>(client: Client<'a>, stage: Stage, object: &Value) -> Call<'a, M> {
    Call {
        client,
        stage,
        object: View::new(object.clone()),
    }
}

#[async_trait]
impl<H: Hooks> Erased for H {
    fn transforms(&self) -> Transforms {
        let mut transforms = Transforms::default();
        Hooks::transforms(self, &mut transforms);
        transforms
    }

    fn validate(&self, context: &Context, config: &Value) -> Result<()> {
        Hooks::validate(self, context, &View::new(config.clone()))
    }

    fn plan(&self, context: &Context, plan: &mut Plan) -> Result<()> {
        let prior = (!plan.prior.is_null()).then(|| View::new(plan.prior.clone()));
        let mut planned = View::new(std::mem::take(&mut plan.planned));
        Hooks::plan(
            self,
            context,
            prior.as_ref(),
            &mut planned,
            &mut plan.replace,
        )?;
        plan.planned = planned.into_value();
        Ok(())
    }

    fn upgrade(&self, version: i64, state: &mut Json) -> Result<()> {
        Hooks::upgrade(self, version, state)
    }

    async fn exchange(
        &self,
        client: Client<'_>,
        stage: Stage,
        object: &Value,
        mut request: Request,
    ) -> Result<Response> {
        let call = call(client, stage, object);
        self.before_request(&call, &mut request).await?;
        let mut response = client.exchange(request).await?;
        self.after_response(&call, &mut response).await?;
        Ok(response)
    }

    async fn create(&self, client: Client<'_>, planned: &Value) -> Result<Outcome<Value>> {
        Ok(Hooks::create(self, &call(client, Stage::Create, planned))
            .await?
            .map(View::into_value))
    }

    async fn read(&self, client: Client<'_>, state: &Value) -> Result<Outcome<Option<Value>>> {
        let outcome = Hooks::read(self, &call(client, Stage::Read, state)).await?;
        Ok(outcome.map(|object| object.map(View::into_value)))
    }

    async fn update(
        &self,
        client: Client<'_>,
        planned: &Value,
        prior: &Value,
    ) -> Result<Outcome<()>> {
        Hooks::update(
            self,
            &call(client, Stage::Update, planned),
            &View::new(prior.clone()),
        )
        .await
    }

    async fn delete(&self, client: Client<'_>, state: &Value) -> Result<Outcome<()>> {
        Hooks::delete(self, &call(client, Stage::Delete, state)).await
    }

    async fn import(&self, client: Client<'_>, id: &str) -> Result<Outcome<Value>> {
        Ok(Hooks::import(self, &client, id)
            .await?
            .map(View::into_value))
    }

    async fn open(&self, client: Client<'_>, config: &Value) -> Result<Outcome<Value>> {
        Ok(Hooks::open(self, &call(client, Stage::Open, config))
            .await?
            .map(View::into_value))
    }

    async fn renew(&self, client: Client<'_>, opened: &Value) -> Result<Outcome<()>> {
        Hooks::renew(self, &call(client, Stage::Renew, opened)).await
    }

    async fn close(&self, client: Client<'_>, opened: &Value) -> Result<Outcome<()>> {
        Hooks::close(self, &call(client, Stage::Close, opened)).await
    }

    async fn invoke(&self, client: Client<'_>, config: &Value) -> Result<Outcome<()>> {
        Hooks::invoke(self, &call(client, Stage::Invoke, config)).await
    }
}
