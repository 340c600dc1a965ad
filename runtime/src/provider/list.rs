use async_trait::async_trait;

use super::{Context, Result};
use crate::schema::Schema;
use crate::value::Value;

/// Finds the objects of the resource of the same name, for `terraform query`. That resource needs
/// a [`Schema::identity`].
///
/// ```
/// use tfsmith_runtime::*;
///
/// struct Notes;
///
/// #[async_trait]
/// impl ListResource for Notes {
///     async fn list(&self, _: &Context, _: Value, results: &mut Results<'_>) -> Result<()> {
///         for name in ["first", "second"].into_iter().take(results.room()) {
///             results.add(name, Value::object([("name", name.into())]))?;
///         }
///         Ok(())
///     }
/// }
/// ```
#[async_trait]
pub trait ListResource: Send + Sync + 'static {
    /// The arguments of a `list` block's `config`. Called at most once.
    fn schema(&self) -> Schema {
        Schema::default()
    }

    /// Checks a configuration beyond its validators. Any value may be unknown.
    fn validate(&self, _context: &Context, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Adds each object to `results`.
    async fn list(&self, context: &Context, config: Value, results: &mut Results<'_>)
    -> Result<()>;
}

/// Where a [`ListResource`] puts what it finds. Each object goes to Terraform at once.
pub struct Results<'a> {
    pub(crate) room: usize,
    pub(crate) whole: bool,
    pub(crate) send: &'a mut (dyn FnMut(&str, Value) -> Result<()> + Send),
}

impl Results<'_> {
    /// How many more objects are wanted. Any past that are dropped.
    pub fn room(&self) -> usize {
        self.room
    }

    /// Whether whole objects are wanted. If not, the identifying attributes are enough.
    pub fn wants_whole_objects(&self) -> bool {
        self.whole
    }

    /// Adds an object, shaped as the resource's state, under the name that people know it by.
    pub fn add(&mut self, name: &str, state: Value) -> Result<()> {
        let Some(room) = self.room.checked_sub(1) else {
            return Ok(());
        };
        self.room = room;
        (self.send)(name, state)
    }
}
