//! An action's hooks, each in a form that a test can observe.

use tfsmith_runtime::rest::{Call, Hooks, Outcome, Request};
use tfsmith_runtime::{Context, Error, Result, View, async_trait};

use crate::generated::actions::widget_reboot::view::WidgetReboot;

pub fn hooks() -> impl Hooks {
    RebootHooks
}

struct RebootHooks;

#[async_trait]
impl Hooks for RebootHooks {
    type Model = WidgetReboot;

    fn validate(&self, _: &Context, config: &View<WidgetReboot>) -> Result<()> {
        match config.get(WidgetReboot::WIDGET_ID).known().as_deref() {
            Some("vital") => Err(Error::new("That widget must stay up")),
            _ => Ok(()),
        }
    }

    async fn before_request(
        &self,
        call: &Call<'_, WidgetReboot>,
        request: &mut Request,
    ) -> Result<()> {
        request.set_header("X-Stage", &format!("{:?}", call.stage));
        Ok(())
    }

    async fn invoke(&self, call: &Call<'_, WidgetReboot>) -> Result<Outcome<()>> {
        if call.object.get(WidgetReboot::WIDGET_ID).known().as_deref() != Some("all") {
            return Ok(Outcome::Generated);
        }
        call.client.send(Request::new("POST", "/reboots")).await?;
        Ok(Outcome::Done(()))
    }
}
