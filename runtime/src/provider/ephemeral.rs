use async_trait::async_trait;

use super::{Context, Result};
use crate::schema::Schema;
use crate::value::Value;

/// A value that lasts for one plan or apply and is stored nowhere, such as a token.
///
/// What `open` gives to [`Context::set_private`] is at hand in `renew` and `close`. Here those
/// bytes stay in the CLI's memory, so they may be secret.
///
/// ```
/// use tfsmith_runtime::*;
///
/// struct Lease;
///
/// #[async_trait]
/// impl EphemeralResource for Lease {
///     fn schema(&self) -> Schema {
///         Schema::new([Attribute::string("token").computed().sensitive()])
///     }
///     async fn open(&self, context: &Context, mut config: Value) -> Result<Value> {
///         config.set("token", "from the API");
///         context.renew_after(std::time::Duration::from_secs(50));
///         Ok(config)
///     }
/// }
/// ```
#[async_trait]
pub trait EphemeralResource: Send + Sync + 'static {
    /// The attributes. Called at most once.
    fn schema(&self) -> Schema;

    /// Checks a configuration beyond its validators. Any value may be unknown.
    fn validate(&self, _context: &Context, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Returns `config` with the computed attributes filled in.
    async fn open(&self, context: &Context, config: Value) -> Result<Value>;

    /// Keeps the value valid, when [`Context::renew_after`] asked for it. It cannot change it.
    async fn renew(&self, _context: &Context) -> Result<()> {
        Ok(())
    }

    /// Gives the value up, once nothing needs it.
    async fn close(&self, _context: &Context) -> Result<()> {
        Ok(())
    }
}
