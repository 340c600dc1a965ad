//! An action that runs from its table.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value as Json;

use super::ambiguity;
use super::attributes::{self, Unset};
use super::call::Caller;
use super::client::WRITE_TIMEOUT;
use super::hooks::{Erased, Outcome, Stage};
use super::jobs::{Jobs, Started};
use super::reconcile::dynamic;
use super::table::ActionTable;
use super::{Api, Response};
use crate::provider::{Action, Configured, Context, Error, Result, secrets};
use crate::schema::Schema;
use crate::value::Value;

/// How many characters of an answer are shown.
const LONGEST_ANSWER: usize = 2_000;

pub struct RestAction {
    pub table: &'static ActionTable,
    pub hooks: Arc<dyn Erased>,
    pub api: Configured<Api>,
}

impl RestAction {
    /// Tells the user what the API answered, without its secrets.
    fn show(&self, context: &Context, source: &str, response: &Response) {
        let text = match response.json() {
            Ok(Json::Null) => String::new(),
            Ok(mut body @ (Json::Object(_) | Json::Array(_))) => {
                hide(&mut body, self.table.secrets);
                body.to_string()
            }
            // A bare value has no name to tell whether it is the secret.
            _ if !self.table.secrets.is_empty() => String::new(),
            _ => String::from_utf8_lossy(response.trimmed()).into_owned(),
        };
        let text = secrets::redact(&text);
        let mut characters = text.chars().filter(|c| !c.is_control() || *c == '\n');
        let mut shown: String = characters.by_ref().take(LONGEST_ANSWER).collect();
        shown.extend(characters.next().map(|_| '…'));
        let message = format!("{source} answered {}: {shown}", response.status());
        context.progress(message.trim_end_matches([':', ' ']));
    }
}

fn hide(json: &mut Json, secrets: &[&str]) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| hide(item, secrets)),
        Json::Object(properties) => {
            for (name, value) in properties {
                match secrets.contains(&name.as_str()) && !value.is_null() {
                    true => *value = "(sensitive)".into(),
                    false => hide(value, secrets),
                }
            }
        }
        _ => {}
    }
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

    fn validate(&self, context: &Context, config: &Value) -> Result<()> {
        let config = dynamic::untyped(self.table.fields, config.clone());
        ambiguity::check(context, self.table.fields, &config, &Value::Null);
        self.hooks.validate(context, &config)
    }

    async fn invoke(&self, context: &Context, config: Value) -> Result<()> {
        let config = dynamic::untyped(self.table.fields, config);
        let (api, operation) = (self.api.get()?, &self.table.invoke.returns_other());
        let client = api.client(context).with_timeout(WRITE_TIMEOUT);
        if let Outcome::Done(()) = self.hooks.invoke(client, &config).await? {
            return Ok(());
        }
        let caller = Caller {
            client,
            hooks: &*self.hooks,
            fields: self.table.fields,
            key: &[],
        };
        let request = caller.request_from(operation, &config, &|field| field.field.in_create)?;
        context.progress(&format!("Sending {operation}"));
        let response = caller
            .exchange(Stage::Invoke, &config, request.clone())
            .await?
            .or_error()?;
        self.show(context, "The API", &response);
        let jobs = Jobs {
            client,
            declared: self.table.job.as_ref(),
            subject: self.table.name,
            is_object: Box::new(|_| false),
            shows_object: Box::new(|_| false),
        };
        // A link to the object acted on is no job, and that object may be "running" for ever.
        let is_job = |started: &Started| {
            let polled = started.first.url();
            !response.url.starts_with(&format!("{polled}/"))
                && !response.url.starts_with(&format!("{polled}:"))
        };
        let Some(started) = jobs.started(&request, &response)?.filter(is_job) else {
            if response.status() == 202 {
                context.progress("The API accepted the request, and named no job to wait for");
            }
            return jobs.failure_in(&response).map_or(Ok(()), Err);
        };
        let last = jobs.finish(&started, &response).await??;
        match last.is_missing() {
            true => {
                return Err(Error::new("It is not known how the action ended").detail(
                    "The API named a job for the action, and then said that there is no such job. Check on the server before you run the action again.",
                ));
            }
            false => self.show(context, "The job", &last),
        }
        Ok(())
    }
}
