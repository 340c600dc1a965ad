//! The traits that every provider implements, whether written by hand or generated.

mod action;
mod context;
mod diagnostic;
mod ephemeral;
mod function;
pub(crate) mod host;
pub mod inspect;
mod list;
mod plan;
mod registry;
pub(crate) mod secrets;
pub mod session;

use async_trait::async_trait;

pub use action::Action;
pub use context::Context;
pub use diagnostic::{Diagnostic, DiagnosticKind, Error, Result};
pub use ephemeral::EphemeralResource;
pub use function::{Function, Parameter, Signature};
pub use list::{ListResource, Results};
pub use plan::Plan;
pub use registry::{Configured, Registry};

use crate::schema::Schema;
use crate::value::Value;

/// A provider: its settings, and all that it offers.
///
/// Terraform starts a new process for each phase of a run, so nothing in memory lasts.
#[async_trait]
pub trait Provider: Send + Sync + 'static {
    /// The prefix of every type name, as in `terraform-provider-NAME`.
    fn name(&self) -> &str;

    /// The `source` under which configurations require this provider. Only debug mode uses it.
    fn source_address(&self) -> String {
        format!("hashicorp/{}", self.name())
    }

    /// The settings of the `provider` block.
    fn schema(&self) -> Schema;

    /// Adds the resources, data sources, functions and so on. Runs once, at start.
    fn register(&self, registry: &mut Registry);

    /// Checks the settings beyond their validators. Any of them may be unknown.
    fn validate(&self, _context: &Context, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Sees settings of which some are unknown, and says whether [`Self::configure`] can take them.
    fn preview(&self, _config: &Value) -> bool {
        false
    }

    /// Takes the settings, usually to fill a [`Configured`] with a client.
    ///
    /// It runs only when all of them are known, or [`Self::preview`] accepts them. Until then
    /// resources are planned without a refresh. In debug mode it runs more than once.
    async fn configure(&self, context: &Context, config: &Value) -> Result<()>;

    /// What `--tables` prints, by which a built provider is compared with a served one.
    #[doc(hidden)]
    fn tables(&self) -> String {
        String::new()
    }
}

/// A managed resource.
#[async_trait]
pub trait Resource: Send + Sync + 'static {
    /// The attributes. Called at most once.
    fn schema(&self) -> Schema;

    /// Checks a configuration beyond its validators. The provider may not be configured yet, and
    /// any value may be unknown.
    fn validate(&self, _context: &Context, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Adjusts the plan for a create or update, after the schema's defaults and flags have been
    /// applied. It runs again during apply and must then give the same known values.
    async fn plan(&self, _context: &Context, _plan: &mut Plan) -> Result<()> {
        Ok(())
    }

    /// Runs when a destroy is planned, to warn of what it will or will not do.
    fn plan_destroy(&self, _context: &Context, _state: &Value) {}

    /// Creates the object and returns `planned` with every unknown filled in.
    ///
    /// If more can fail once the object exists, call [`Context::save`] first.
    async fn create(&self, context: &Context, planned: Value) -> Result<Value>;

    /// Returns the object as it is now, or `None` if it is gone.
    async fn read(&self, context: &Context, state: Value) -> Result<Option<Value>>;

    /// Changes the object and returns `planned` with every unknown filled in. After an error the
    /// state stays `prior`, or whatever was last given to [`Context::save`].
    async fn update(&self, _context: &Context, _prior: Value, _planned: Value) -> Result<Value> {
        Err(Error::new("This resource cannot be updated")
            .detail("The provider should implement `update`, or mark the changed attribute as forcing replacement."))
    }

    /// Destroys the object. One that is already gone is no error.
    async fn delete(&self, context: &Context, state: Value) -> Result<()>;

    /// Turns an import id into just enough state for [`Self::read`], which follows.
    async fn import(&self, _context: &Context, _id: &str) -> Result<Value> {
        Err(Error::new("This resource cannot be imported"))
    }

    /// As [`Self::import`], from state that has only the attributes of the [`Schema::identity`].
    async fn import_identified(&self, _context: &Context, state: Value) -> Result<Value> {
        Ok(state)
    }

    /// For a resource whose read searches a list, what each row of the list at `address` can be
    /// found by: an array of arrays of text or null.
    #[doc(hidden)]
    async fn row_keys(&self, _context: &Context, _address: Value) -> Result<serde_json::Value> {
        Err(Error::new("This resource cannot be listed"))
    }

    /// Takes over, for a `moved` block, the state that another type stored at its schema `version`.
    /// The provider may not be configured. The private bytes carry over unless they are replaced.
    fn move_from(
        &self,
        _context: &Context,
        type_name: &str,
        _version: i64,
        _state: serde_json::Value,
    ) -> Result<serde_json::Value> {
        Err(unmovable(type_name))
    }

    /// Rewrites state that was stored at an earlier [`Schema::version`] into the current shape.
    fn upgrade(&self, version: i64, _state: serde_json::Value) -> Result<serde_json::Value> {
        Err(Error::new("This state cannot be upgraded").detail(format!(
            "The provider has no upgrade from schema version {version}."
        )))
    }

    /// Sees stored state that has the current [`Schema::version`]. Another provider with the same
    /// type name may have written it, in a shape of its own.
    fn accept(&self, state: serde_json::Value) -> Result<serde_json::Value> {
        Ok(state)
    }
}

pub(crate) fn unmovable(type_name: &str) -> Error {
    Error::new(format!("State cannot be moved here from `{type_name}`"))
        .detail("Use a `removed` block for the old resource and an `import` block for the new one.")
}

/// A data source.
#[async_trait]
pub trait DataSource: Send + Sync + 'static {
    /// The attributes. Called at most once.
    fn schema(&self) -> Schema;

    /// Checks a configuration beyond its validators. Any value may be unknown.
    fn validate(&self, _context: &Context, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Returns `config` with the computed attributes filled in.
    async fn read(&self, context: &Context, config: Value) -> Result<Value>;
}
