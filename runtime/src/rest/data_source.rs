//! A data source that runs from its table.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value as Json;

use super::attributes::{self, Unset};
use super::call::{Caller, content, missing_operation};
use super::hooks::{Erased, Outcome, Stage};
use super::table::DataSourceTable;
use super::{Api, paging, wire};
use crate::provider::{Configured, Context, DataSource, Error, Result};
use crate::schema::Schema;
use crate::value::Value;

pub struct RestDataSource {
    pub table: &'static DataSourceTable,
    pub hooks: Arc<dyn Erased>,
    pub api: Configured<Api>,
}

impl RestDataSource {
    async fn fetch(&self, caller: Caller<'_>, config: &Value) -> Result<Option<Value>> {
        if let Outcome::Done(object) = self.hooks.read(caller.client, config).await? {
            return Ok(object);
        }
        let operation = self
            .table
            .read
            .as_ref()
            .ok_or_else(|| missing_operation(self.table.name, "read"))?;
        if let Some(paging) = operation.paging {
            let (items, response) =
                paging::all_items(caller, operation, paging, config, usize::MAX).await?;
            return caller
                .attributes(operation, &response.or_error()?, &Json::Array(items))
                .map(Some);
        }
        let request = caller.request(operation, config, &Value::Null, None)?;
        let response = caller
            .exchange(Stage::Read, config, request)
            .await?
            .or_error()?;
        let body = response.json()?;
        match content(operation, &body) {
            Json::Null if wire::is_blank(&body) && !body.is_null() => Ok(None),
            content => caller.attributes(operation, &response, content).map(Some),
        }
    }
}

#[async_trait]
impl DataSource for RestDataSource {
    fn schema(&self) -> Schema {
        attributes::schema(
            self.table.fields,
            Unset::ServerDecides,
            self.table.description,
            self.table.deprecated,
        )
    }

    fn validate(&self, context: &Context, config: &Value) -> Result<()> {
        self.hooks.validate(context, config)
    }

    async fn read(&self, context: &Context, config: Value) -> Result<Value> {
        let api = self.api.get()?;
        let caller = Caller {
            client: api.client(context),
            hooks: &*self.hooks,
            fields: self.table.fields,
        };
        let found = self.fetch(caller, &config).await?;
        let found = found.ok_or_else(|| {
            Error::new(format!("No such {} exists", self.table.name))
                .detail("The API's answer was empty.")
        })?;
        Ok(caller.with_arguments(&found, &config))
    }
}
