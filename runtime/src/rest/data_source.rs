//! A data source that runs from its table.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value as Json;

use super::attributes::{self, Unset};
use super::call::{Caller, missing_operation};
use super::hooks::{Erased, Outcome, Stage};
use super::paging::{Lister, Listing};
use super::reconcile::dynamic;
use super::table::{DataSourceTable, Operation};
use super::wire::content;
use super::{Api, lookup, reconcile, wire};
use crate::provider::{Configured, Context, DataSource, Error, Result};
use crate::schema::Schema;
use crate::value::Value;
use crate::value::msgpack::PackedList;

/// The most that a list may take as Terraform is sent it, with the names of its attributes.
const LARGEST_STATE: usize = 128 << 20;

pub struct RestDataSource {
    pub table: &'static DataSourceTable,
    pub hooks: Arc<dyn Erased>,
    pub api: Configured<Api>,
}

impl RestDataSource {
    async fn fetch(&self, caller: Caller<'_>, config: &Value) -> Result<Option<Value>> {
        let config = &match &self.table.lookup {
            Some(by_name) => lookup::with_key(caller, by_name, self.table.name, config).await?,
            None => config.clone(),
        };
        if let Outcome::Done(object) = self.hooks.read(caller.client, config).await? {
            return Ok(object.map(|object| caller.with_arguments(&object, config)));
        }
        let operation = self
            .table
            .read
            .as_ref()
            .ok_or_else(|| missing_operation(self.table.name, "read"))?;
        if operation.paging.is_some() {
            return self.list(caller, operation, config).await.map(Some);
        }
        let request = caller.request(operation, config, &Value::Null, None)?;
        let response = caller
            .exchange(Stage::Read, config, request)
            .await?
            .or_error()?;
        let body = response.json()?;
        match content(operation, &body) {
            Json::Null if wire::is_blank(&body) && !body.is_null() => Ok(None),
            content => {
                let answer = caller.attributes(operation, &response, content)?;
                Ok(Some(caller.with_arguments(&answer, config)))
            }
        }
    }

    async fn list(
        &self,
        caller: Caller<'_>,
        operation: &Operation,
        config: &Value,
    ) -> Result<Value> {
        let lister = Lister {
            caller,
            operation,
            object: config,
        };
        let Listing { rows, first, .. } = lister.all(usize::MAX).await?;
        let response = first.or_error()?;
        // A hook that rewrites the list as a whole has to be given all of it.
        let packed_name = operation
            .returns_only
            .filter(|name| rows.is_long() && !self.hooks.transforms().rewrites_answers(&[name]));
        let state_type = self.schema().value_type();
        let element = packed_name.and_then(|name| state_type.entry(name)?.element(0));
        let Some((name, element)) = packed_name.zip(element) else {
            let answer = caller.attributes(operation, &response, &rows.iter().collect())?;
            return Ok(caller.with_arguments(&answer, config));
        };

        let (mut packed, mut warned) = (PackedList::default(), Vec::new());
        for row in rows.iter() {
            let part = Json::Array(vec![row]);
            let part = caller.more_attributes(operation, &response, &part, &mut warned)?;
            for item in reconcile::one_variant(caller.shape(), &part)
                .get(name)
                .items()
            {
                if packed.push(item, element)? > LARGEST_STATE {
                    return Err(Error::new(format!("{operation} returned too long a list")).detail(format!(
                        "With every attribute of every item, the list exceeds the limit of {} MiB. Narrow the list with a filter.",
                        LARGEST_STATE >> 20
                    )));
                }
            }
        }
        let mut state = caller.with_arguments(&Value::Null, config);
        state.set(name, Value::Packed(packed));
        Ok(state)
    }
}

#[async_trait]
impl DataSource for RestDataSource {
    fn schema(&self) -> Schema {
        let table = self.table;
        let schema = attributes::schema(
            table.fields,
            Unset::ServerDecides,
            table.description,
            table.deprecated,
        );
        table.rules.iter().copied().fold(schema, Schema::validate)
    }

    fn validate(&self, context: &Context, config: &Value) -> Result<()> {
        let config = dynamic::untyped(self.table.fields, config.clone());
        self.hooks.validate(context, &config)
    }

    async fn read(&self, context: &Context, config: Value) -> Result<Value> {
        let api = self.api.get()?;
        let caller = Caller {
            client: api.client(context),
            hooks: &*self.hooks,
            fields: self.table.fields,
            key: &[],
        };
        let arguments = dynamic::untyped(self.table.fields, config.clone());
        let state = self.fetch(caller, &arguments).await?.ok_or_else(|| {
            Error::new(format!("No such {} exists", self.table.name))
                .detail("The API's response was empty.")
        })?;
        Ok(dynamic::typed(self.table.fields, state, &config))
    }
}
