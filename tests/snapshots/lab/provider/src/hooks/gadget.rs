//! Every resource hook, each in a form that a test can observe.

use tfsmith_runtime::rest::{Call, Client, Hooks, Outcome, Request, Response, Stage, Transforms};
use tfsmith_runtime::{Context, Error, Maybe, Path, Result, View, async_trait};

use crate::generated::resources::gadget::view::Gadget;

pub fn hooks() -> impl Hooks {
    GadgetHooks
}

struct GadgetHooks;

#[async_trait]
impl Hooks for GadgetHooks {
    type Model = Gadget;

    fn transforms(&self, transforms: &mut Transforms) {
        transforms
            .to_api(Gadget::NOTE, |note| Ok(format!("<{note}>")))
            .from_api(Gadget::NOTE, |note| Ok(note.replace(['<', '>'], "")));
    }

    fn validate(&self, _: &Context, config: &View<Gadget>) -> Result<()> {
        match config.get(Gadget::NAME).known().as_deref() {
            Some("forbidden") => Err(Error::new("That name is taken").at(Gadget::NAME)),
            _ => Ok(()),
        }
    }

    fn plan(
        &self,
        _: &Context,
        prior: Option<&View<Gadget>>,
        _: &mut View<Gadget>,
        replace: &mut Vec<Path>,
    ) -> Result<()> {
        if prior.is_some_and(|prior| prior.get(Gadget::NAME) == Maybe::Known("final".into())) {
            replace.push(Gadget::NAME.into());
        }
        Ok(())
    }

    async fn before_request(&self, call: &Call<'_, Gadget>, request: &mut Request) -> Result<()> {
        request.set_header("X-Stage", &format!("{:?}", call.stage));
        if call.object.get(Gadget::ID).known().as_deref() == Some("touchy") {
            call.client.send(Request::new("POST", "/touches")).await?;
        }
        Ok(())
    }

    async fn after_response(&self, call: &Call<'_, Gadget>, response: &mut Response) -> Result<()> {
        let name = call.object.get(Gadget::NAME).known();
        assert!(
            call.stage != Stage::Read || name.as_deref() != Some("panic"),
            "a hook gave up"
        );
        if response.status() == 418 {
            response.set_status(404);
        }
        Ok(())
    }

    async fn delete(&self, call: &Call<'_, Gadget>) -> Result<Outcome<()>> {
        let id = call.object.get(Gadget::ID).known().unwrap_or_default();
        let unlock = Request::with_parameters("GET", "/gadgets/{id}?unlock", &[("id", &id)])?;
        call.client.send(unlock).await?;
        Ok(Outcome::Generated)
    }

    async fn import(&self, _: &Client<'_>, id: &str) -> Result<Outcome<View<Gadget>>> {
        let mut gadget = View::default();
        gadget.set(Gadget::ID, id.trim_start_matches("urn:").to_owned());
        Ok(Outcome::Done(gadget))
    }
}

#[cfg(test)]
mod tests {
    use tfsmith_runtime::testing::Harness;
    use tfsmith_runtime::{Result, json};

    #[test]
    fn only_a_name_that_is_taken_is_refused() -> Result<()> {
        let lab = Harness::new(crate::generated::provider())?;
        let refusal = |config| lab.validate("gadget", config).unwrap_err().to_string();
        assert!(refusal(json!({ "name": "forbidden" })).contains("That name is taken"));
        assert!(refusal(json!({ "nmae": "a" })).contains("no attribute `nmae`"));
        lab.validate_unknown("data.gadget")?;
        lab.validate_unknown("gadget")
    }

    /// It needs the tests' mock at `LAB_ENDPOINT`.
    #[test]
    fn a_gadget_goes_through_its_life() -> Result<()> {
        let lab = Harness::new(crate::generated::provider())?;
        lab.configure(json!({}))?;
        let made = lab.create("gadget", json!({ "name": "first", "note": "n" }))?;
        let changed = lab.update(made, json!({ "name": "final", "note": "m" }))?;
        let refused = lab.update(changed.clone(), json!({ "name": "other", "note": "m" }));
        assert!(refused.unwrap_err().to_string().contains("replaces"));
        assert_eq!(lab.import("gadget", "urn:1")?.unwrap().state["note"], "m");
        assert_eq!(
            lab.read("data.gadget", json!({ "id": "1" }))?["name"],
            "final"
        );
        lab.delete(changed.clone())?;
        assert!(lab.refresh(changed)?.is_none());
        Ok(())
    }
}
