//! Every hook of a resource.

use std::time::Duration;

use tfsmith_runtime::rest::{Call, Client, Hooks, Outcome, Request, Response, Stage, Transforms};
use tfsmith_runtime::{Context, Error, Json, Maybe, Path, Result, View, async_trait, json};

use crate::generated::resources::bin::view::Bin;

pub fn hooks() -> impl Hooks {
    BinHooks
}

struct BinHooks;

fn is_virtual(bin: &View<Bin>) -> bool {
    bin.get(Bin::NOTE) == Maybe::Known("virtual".to_owned())
}

#[async_trait]
impl Hooks for BinHooks {
    type Model = Bin;

    fn transforms(&self, transforms: &mut Transforms) {
        transforms
            .to_api(Bin::NOTE, |note| Ok(format!("<{note}>")))
            .from_api(Bin::NOTE, |note| Ok(note.replace(['<', '>'], "")));
    }

    fn validate(&self, _: &Context, config: &View<Bin>) -> Result<()> {
        let tags: Vec<Maybe<String>> = config.get(Bin::TAGS).known().unwrap_or_default();
        match tags.len() {
            0..10 => Ok(()),
            _ => Err(Error::new("Too many tags").at(Bin::TAGS)),
        }
    }

    fn plan(
        &self,
        _: &Context,
        prior: Option<&View<Bin>>,
        planned: &mut View<Bin>,
        replace: &mut Vec<Path>,
    ) -> Result<()> {
        if prior.is_some_and(|prior| is_virtual(prior) != is_virtual(planned)) {
            replace.push(Bin::NOTE.into());
        }
        Ok(())
    }

    async fn before_request(&self, call: &Call<'_, Bin>, request: &mut Request) -> Result<()> {
        match call.stage {
            Stage::Read => request.set_query("hooked", "yes"),
            Stage::Create | Stage::Update | Stage::Delete => request.set_header("X-Write", "1"),
            _ => {}
        }
        if let Some(body) = request.body_mut() {
            body["source"] = json!("hook");
        }
        Ok(())
    }

    async fn after_response(&self, _: &Call<'_, Bin>, response: &mut Response) -> Result<()> {
        if response.status() == 418 && response.headers("warning").count() == 0 {
            response.set_status(404);
        }
        if response.header("x-wrapped").is_some() && !response.bytes().is_empty() {
            let inner = response.json()?["inner"].take();
            response.set_json(&inner);
        }
        Ok(())
    }

    async fn create(&self, call: &Call<'_, Bin>) -> Result<Outcome<View<Bin>>> {
        if !is_virtual(&call.object) {
            return Ok(Outcome::Generated);
        }
        let mut bin = call.object.clone();
        bin.set(Bin::ID, "virtual".to_owned());
        Ok(Outcome::Done(bin))
    }

    async fn read(&self, call: &Call<'_, Bin>) -> Result<Outcome<Option<View<Bin>>>> {
        Ok(match is_virtual(&call.object) {
            true => Outcome::Done(Some(View::new(
                call.object.value().clone().without_unknowns(),
            ))),
            false => Outcome::Generated,
        })
    }

    async fn update(&self, call: &Call<'_, Bin>, prior: &View<Bin>) -> Result<Outcome<()>> {
        if !is_virtual(prior) {
            return Ok(Outcome::Generated);
        }
        call.client.context().progress("Nothing to send");
        call.client.pause(Duration::ZERO, "the bin").await?;
        Ok(Outcome::Done(()))
    }

    async fn delete(&self, call: &Call<'_, Bin>) -> Result<Outcome<()>> {
        let id = call.object.get(Bin::ID).known().unwrap_or_default();
        let sweep = Request::with_parameters("POST", "/bins/{id}/sweep", &[("id", &id)])?;
        let client = call.client.with_timeout(Duration::from_secs(5));
        client.exchange(sweep).await?.or_error()?;
        Ok(Outcome::Generated)
    }

    async fn import(&self, _: &Client<'_>, id: &str) -> Result<Outcome<View<Bin>>> {
        let mut bin = View::default();
        bin.set(Bin::ID, id.trim_start_matches("urn:").to_owned());
        Ok(Outcome::Done(bin))
    }

    fn upgrade(&self, _version: i64, state: &mut Json) -> Result<()> {
        if state["note"] == "" {
            state["note"] = Json::Null;
        }
        Ok(())
    }
}
