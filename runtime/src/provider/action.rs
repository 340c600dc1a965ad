use async_trait::async_trait;

use super::{Context, Result};
use crate::schema::Schema;
use crate::value::Value;

/// Something done on request or around a change, which leaves nothing in state.
///
/// ```
/// use tfsmith_runtime::*;
///
/// struct Reboot;
///
/// #[async_trait]
/// impl Action for Reboot {
///     fn schema(&self) -> Schema {
///         Schema::new([Attribute::string("server").required()])
///     }
///     async fn invoke(&self, context: &Context, _config: Value) -> Result<()> {
///         context.progress("Waiting for the server to come back");
///         Ok(())
///     }
/// }
/// ```
#[async_trait]
pub trait Action: Send + Sync + 'static {
    /// The arguments. Called at most once.
    fn schema(&self) -> Schema;

    /// Checks a configuration beyond its validators, in every plan too. Any value may be unknown.
    fn validate(&self, _context: &Context, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Does it, and may tell of its [`Context::progress`].
    async fn invoke(&self, context: &Context, config: Value) -> Result<()>;
}
