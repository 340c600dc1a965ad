//! Stands in for a resource that the provider no longer offers. With no schema for a type that is
//! in state, the CLIs blame a bug of their own.

use async_trait::async_trait;
use serde_json::Value as Json;

use super::table::RemovedTable;
use crate::provider::{Context, Error, Resource, Result};
use crate::schema::{Attribute, Nesting, Schema};
use crate::value::{Type, Value};

/// Above any stored version, so that state always meets `upgrade` and is never rewritten.
const VERSION: i64 = i32::MAX as i64;

pub struct Removed {
    pub provider: &'static str,
    pub table: &'static RemovedTable,
}

impl Removed {
    fn advice(&self) -> Error {
        let type_name = format!("{}_{}", self.provider, self.table.name);
        let Some(heir) = self
            .table
            .heir
            .map(|heir| format!("{}_{heir}", self.provider))
        else {
            return Error::new(format!("`{type_name}` was removed from this provider"))
                .detail("The objects of this type and their state are unchanged. To keep managing them, or to destroy them, require an earlier version of the provider.")
                .detail(format!("To leave them as they are, remove their blocks from the configuration, and run `terraform state rm {type_name}.NAME` (or `tofu state rm`) for each."));
        };
        Error::new(format!("`{type_name}` is now `{heir}`"))
            .detail(
                "Use the new type in the configuration, and keep each object with a `moved` block:",
            )
            .detail(format!(
                "  moved {{\n    from = {type_name}.NAME\n    to   = {heir}.NAME\n  }}"
            ))
    }
}

#[async_trait]
impl Resource for Removed {
    /// It takes any value for what it had, so that a configuration gets as far as the advice.
    fn schema(&self) -> Schema {
        let any = |name: &&'static str| Attribute::new(*name, Type::Dynamic).sensitive();
        let limits = ["create", "read", "update", "delete"].map(Attribute::string);
        let timeouts = Attribute::block("timeouts", Nesting::Single, limits);
        let mut schema = Schema::new(self.table.attributes.iter().map(any).chain([timeouts]))
            .version(VERSION)
            .describe(self.advice().summary);
        schema.is_removed = true;
        schema
    }

    fn validate(&self, _: &Context, _: &Value) -> Result<()> {
        Err(self.advice())
    }

    fn upgrade(&self, _: i64, _: Json) -> Result<Json> {
        Err(self.advice())
    }

    async fn import(&self, _: &Context, _: &str) -> Result<Value> {
        Err(self.advice())
    }

    async fn create(&self, _: &Context, _: Value) -> Result<Value> {
        Err(self.advice())
    }

    async fn read(&self, _: &Context, _: Value) -> Result<Option<Value>> {
        Err(self.advice())
    }

    async fn delete(&self, _: &Context, _: Value) -> Result<()> {
        Err(self.advice())
    }
}
