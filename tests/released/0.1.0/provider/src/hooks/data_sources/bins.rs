//! Every hook of a data source.

use tfsmith_runtime::rest::{Call, Hooks, Outcome, Request, Response, Transforms};
use tfsmith_runtime::{Context, Result, View, async_trait, log};

use crate::generated::data_sources::bins::view::Bins;

pub fn hooks() -> impl Hooks {
    BinsHooks
}

struct BinsHooks;

#[async_trait]
impl Hooks for BinsHooks {
    type Model = Bins;

    fn transforms(&self, transforms: &mut Transforms) {
        transforms.from_api(Bins::ITEMS, Ok);
    }

    fn validate(&self, _: &Context, _: &View<Bins>) -> Result<()> {
        Ok(())
    }

    async fn before_request(&self, _: &Call<'_, Bins>, request: &mut Request) -> Result<()> {
        request.set_header("X-Listing", "1");
        Ok(())
    }

    async fn after_response(&self, _: &Call<'_, Bins>, response: &mut Response) -> Result<()> {
        log::debug!("the list answered {}", response.status());
        Ok(())
    }

    async fn read(&self, _: &Call<'_, Bins>) -> Result<Outcome<Option<View<Bins>>>> {
        Ok(Outcome::Generated)
    }
}
