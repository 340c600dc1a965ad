//! An extra setting that signs requests, and a resource written by hand.

use tfsmith_runtime::rest::{Api, Client, ProviderHooks, Request};
use tfsmith_runtime::*;

pub fn hooks() -> impl ProviderHooks {
    Lab
}

struct Lab;

#[async_trait]
impl ProviderHooks for Lab {
    fn settings(&self) -> Vec<Attribute> {
        vec![Attribute::string("signer")]
    }

    fn register(&self, registry: &mut Registry, _: &Configured<Api>) {
        registry.resource("scratch", Scratch);
    }

    async fn sign(&self, client: &Client<'_>, request: &mut Request) -> Result<()> {
        if let Some(signer) = client.settings().get("signer").as_str() {
            let signature = format!(
                "{signer} {} {}",
                request.method(),
                request.body_bytes().len()
            );
            request.set_header("X-Signature", &signature);
        }
        Ok(())
    }
}

/// It lives in state alone, and has one attribute of each kind.
struct Scratch;

#[async_trait]
impl Resource for Scratch {
    fn schema(&self) -> Schema {
        let rule = [
            Attribute::number("port").required(),
            Attribute::string("action").default("allow"),
        ];
        Schema::new([
            Attribute::string("id").computed().stable(),
            Attribute::number("revision").computed(),
            Attribute::string("zone").forces_replacement(),
            Attribute::number("amount")
                .plan_with(|plan| plan.replace = plan.planned.as_number() < plan.prior.as_number()),
            Attribute::new("anything", Type::Dynamic),
            Attribute::new("tags", Type::set(Type::String)),
            Attribute::block("rule", Nesting::Set, rule),
        ])
        .version(1)
    }

    async fn create(&self, _: &Context, mut planned: Value) -> Result<Value> {
        planned.set("id", "s1");
        planned.set("revision", 1);
        Ok(planned)
    }

    async fn read(&self, _: &Context, state: Value) -> Result<Option<Value>> {
        Ok(Some(state))
    }

    async fn update(&self, _: &Context, prior: Value, mut planned: Value) -> Result<Value> {
        let revision = prior.get("revision").as_number().and_then(Number::to_i64);
        planned.set("revision", revision.map(|revision| revision + 1));
        Ok(planned)
    }

    async fn delete(&self, _: &Context, _: Value) -> Result<()> {
        Ok(())
    }

    fn upgrade(&self, _: i64, mut state: Json) -> Result<Json> {
        state["zone"] = state["area"].take();
        Ok(state)
    }
}
