//! The places where hand-written code refines a generated provider.

mod erased;
mod transforms;

use async_trait::async_trait;
use serde_json::Value as Json;

pub(super) use erased::{Erased, NoHooks};
pub use transforms::Transforms;

use super::{Client, Request, Response};
use crate::provider::{Context, Result};
use crate::value::{Path, View};

/// Hooks for one resource, data source, ephemeral resource or action. Every method has a default.
///
/// All four run `transforms`, `validate`, `before_request` and `after_response`. A data source also
/// runs `read`; an ephemeral resource `open`, `renew` and `close`; and an action `invoke`.
#[async_trait]
pub trait Hooks: Send + Sync + 'static {
    /// The generated type that names the attributes.
    type Model: 'static;

    /// Declares how attributes are rewritten on their way to the API and back.
    fn transforms(&self, _transforms: &mut Transforms) {}

    /// Checks a configuration after the generated validators, at `terraform validate` and in every
    /// plan. Any value may be unknown, and there is no client yet. An error stops the run.
    fn validate(&self, _context: &Context, _config: &View<Self::Model>) -> Result<()> {
        Ok(())
    }

    /// Adjusts the plan of a create or update, and says which further attributes force
    /// replacement. `prior` is `None` in a create. It runs again during apply and must then give
    /// the same known values; only unconfigured attributes may be changed. An error stops the plan.
    fn plan(
        &self,
        _context: &Context,
        _prior: Option<&View<Self::Model>>,
        _planned: &mut View<Self::Model>,
        _replace: &mut Vec<Path>,
    ) -> Result<()> {
        Ok(())
    }

    /// Changes a request that the engine has built, before credentials are added. Runs once
    /// however often the request is retried, and once for each page. An error fails the operation
    /// with the request unsent.
    async fn before_request(
        &self,
        _call: &Call<'_, Self::Model>,
        _request: &mut Request,
    ) -> Result<()> {
        Ok(())
    }

    /// Changes a response of any status before the engine looks at it. An error fails the
    /// operation; after a create's response, that loses the object's id.
    async fn after_response(
        &self,
        _call: &Call<'_, Self::Model>,
        _response: &mut Response,
    ) -> Result<()> {
        Ok(())
    }

    /// Creates the object in place of the generated request, from the plan in `call.object`.
    /// Return at least its key if the server chooses that. The engine then reads and reconciles as
    /// usual. After an error nothing is in state.
    async fn create(&self, _call: &Call<'_, Self::Model>) -> Result<Outcome<View<Self::Model>>> {
        Ok(Outcome::Generated)
    }

    /// Reads the object in place of the generated request; `Done(None)` says that it is gone. Runs
    /// at refresh and around every write. The result is reconciled as an answer of the API's would
    /// be. An error leaves state as it was.
    async fn read(
        &self,
        _call: &Call<'_, Self::Model>,
    ) -> Result<Outcome<Option<View<Self::Model>>>> {
        Ok(Outcome::Generated)
    }

    /// Updates the object in place of the generated requests, to the plan in `call.object`. The
    /// engine then reads and reconciles. An error leaves state as it was.
    async fn update(
        &self,
        _call: &Call<'_, Self::Model>,
        _prior: &View<Self::Model>,
    ) -> Result<Outcome<()>> {
        Ok(Outcome::Generated)
    }

    /// Destroys the object in place of the generated request. To prepare for that request instead,
    /// do the work and return `Generated`. An error keeps the object in state.
    async fn delete(&self, _call: &Call<'_, Self::Model>) -> Result<Outcome<()>> {
        Ok(Outcome::Generated)
    }

    /// Turns an import id into the attributes that address the object. A read follows. An error
    /// fails the import.
    async fn import(&self, _client: &Client<'_>, _id: &str) -> Result<Outcome<View<Self::Model>>> {
        Ok(Outcome::Generated)
    }

    /// Opens an ephemeral resource in place of the generated request, and returns its values.
    async fn open(&self, _call: &Call<'_, Self::Model>) -> Result<Outcome<View<Self::Model>>> {
        Ok(Outcome::Generated)
    }

    /// Renews the opened value in `call.object` in place of the generated request. It runs when
    /// half of the value's lifetime has passed.
    async fn renew(&self, _call: &Call<'_, Self::Model>) -> Result<Outcome<()>> {
        Ok(Outcome::Generated)
    }

    /// Gives up the opened value in `call.object`, in place of the generated request.
    async fn close(&self, _call: &Call<'_, Self::Model>) -> Result<Outcome<()>> {
        Ok(Outcome::Generated)
    }

    /// Carries out an action in place of the generated request. To prepare for that request
    /// instead, do the work and return `Generated`.
    async fn invoke(&self, _call: &Call<'_, Self::Model>) -> Result<Outcome<()>> {
        Ok(Outcome::Generated)
    }

    /// Finishes taking stored state from schema `version` to the next, after the changes that
    /// tfsmith derived. It runs once for each version passed, before anything else sees the state.
    /// An error stops the run and leaves the state file as it was.
    fn upgrade(&self, _version: i64, _state: &mut Json) -> Result<()> {
        Ok(())
    }
}

/// Whether a hook did the work itself.
pub enum Outcome<T> {
    /// Go on with what was generated.
    Generated,
    /// The hook did it, with this result.
    Done(T),
}

impl<T> Outcome<T> {
    fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Generated => Outcome::Generated,
            Self::Done(result) => Outcome::Done(convert(result)),
        }
    }
}

/// What a hook that may talk to the API has at hand.
#[non_exhaustive]
pub struct Call<'a, M> {
    /// The provider's authenticated client.
    pub client: Client<'a>,
    /// What the request at hand does. A create or update also makes requests to read.
    pub stage: Stage,
    /// The plan in a create or update, the opened value in a renewal or close, and otherwise the
    /// state, or the configuration of what has none.
    pub object: View<M>,
}

/// What a request does to its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// It creates it.
    Create,
    /// It reads it, or a list.
    Read,
    /// It changes it.
    Update,
    /// It destroys it.
    Delete,
    /// It opens an ephemeral resource.
    Open,
    /// It renews one.
    Renew,
    /// It closes one.
    Close,
    /// It carries out an action.
    Invoke,
}
