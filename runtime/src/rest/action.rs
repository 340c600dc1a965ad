//! An action that runs from its table.

use async_trait::async_trait;

use super::Api;
use super::attributes::{self, Unset};
use super::call::Caller;
use super::client::WRITE_TIMEOUT;
use super::hooks::{NoHooks, Stage};
use super::jobs::Jobs;
use super::table::ActionTable;
use crate::provider::{Action, Configured, Context, Result};
use crate::schema::Schema;
use crate::value::Value;

pub struct RestAction {
    pub table: &'static ActionTable,
    pub api: Configured<Api>,
}

#[async_trait]
impl Action for RestAction {
    fn schema(&self) -> Schema {
        let table = self.table;
        let schema = attributes::schema(
            table.fields,
            Unset::StaysNull,
            table.description,
            table.deprecated,
        );
        table.rules.iter().copied().fold(schema, Schema::validate)
    }

    async fn invoke(&self, context: &Context, config: Value) -> Result<()> {
        let (api, operation) = (self.api.get()?, &self.table.invoke.returns_other());
        let client = api.client(context).with_timeout(WRITE_TIMEOUT);
        let caller = Caller {
            client,
            hooks: &NoHooks,
            fields: self.table.fields,
            key: &[],
        };
        let request = caller.request_from(operation, &config, &|field| field.field.in_create)?;
        context.progress(&format!("Sending {operation}"));
        let response = caller
            .exchange(Stage::Update, &config, request.clone())
            .await?
            .or_error()?;
        let jobs = Jobs {
            client,
            declared: self.table.job.as_ref(),
            subject: self.table.name,
            is_object: Box::new(|_| false),
        };
        // A link to the object acted on is no job, and that object may be "running" for ever.
        let is_job = |poll: &super::Request| {
            !response.url.starts_with(&format!("{}/", poll.url()))
                && !response.url.starts_with(&format!("{}:", poll.url()))
        };
        match jobs.request(&request, &response)?.filter(is_job) {
            Some(poll) => _ = jobs.poll(&poll, Some(&response)).await??,
            None if response.status() == 202 => {
                context.progress("Accepted; the API names no job to wait for")
            }
            None => {}
        }
        Ok(())
    }
}
