//! An ephemeral resource that runs from its table.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use time::OffsetDateTime;

use super::ambiguity;
use super::attributes::{self, Unset};
use super::call::Caller;
use super::hooks::{Erased, NoHooks, Outcome, Stage};
use super::reconcile::dynamic;
use super::reconcile::parse_time;
use super::table::{EphemeralTable, Mode};
use super::wire::content;
use super::{Api, Response};
use crate::provider::{Configured, Context, EphemeralResource, Result, secrets};
use crate::schema::Schema;
use crate::value::Value;

pub struct RestEphemeral {
    pub table: &'static EphemeralTable,
    pub hooks: Option<Arc<dyn Erased>>,
    pub api: Configured<Api>,
}

impl RestEphemeral {
    fn hooks(&self) -> &dyn Erased {
        self.hooks.as_deref().unwrap_or(&NoHooks)
    }

    fn caller<'a>(&'a self, api: &'a Api, context: &'a Context) -> Caller<'a> {
        Caller {
            client: api.client(context),
            hooks: self.hooks(),
            fields: self.table.fields,
            key: &[],
        }
    }

    async fn send_open(&self, caller: Caller<'_>, config: &Value) -> Result<Value> {
        let operation = &self.table.open;
        let request = caller.request_from(operation, config, &|field| field.field.in_create)?;
        let response = caller
            .exchange(Stage::Open, config, request)
            .await?
            .or_error()?;
        let answer =
            caller.attributes(operation, &response, content(operation, &response.json()?))?;
        let fields = self.table.fields.iter();
        let mut outputs = fields
            .filter(|field| field.mode == Mode::Computed)
            .peekable();
        if outputs.peek().is_some() && outputs.all(|field| answer.get(field.name).is_null()) {
            return Err(
                response.unexpected("The response has none of the values that were asked for.")
            );
        }
        Ok(answer)
    }

    /// Renews or closes the value that was opened. There is no response if a hook did that, or if
    /// the API has no such operation.
    async fn follow_up(&self, context: &Context, stage: Stage) -> Result<Option<Response>> {
        let (api, opened) = (self.api.get()?, Value::from(&kept(context)["opened"]));
        let (caller, table) = (self.caller(&api, context), self.table);
        let (outcome, operation) = match stage {
            Stage::Renew => (caller.hooks.renew(caller.client, &opened), table.renew),
            _ => (caller.hooks.close(caller.client, &opened), table.close),
        };
        let (Outcome::Generated, Some(operation)) = (outcome.await?, operation) else {
            return Ok(None);
        };
        let mut request = caller.request_from(&operation.returns_other(), &opened, &|field| {
            operation.sends.contains(&field.name())
        })?;
        request.token = opened.at(self.table.credential).to_text();
        request
            .token
            .iter()
            .for_each(|token| secrets::conceal(token));
        let answered = caller.exchange(stage, &opened, request.repeatable());
        answered.await.map(Some)
    }

    fn schedule_renewal(&self, context: &Context) {
        let lifetime = kept(context)["lifetime"]
            .as_f64()
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let may_renew = self.table.renew.is_some() || self.hooks.is_some();
        if let Some(lifetime) = lifetime.filter(|lifetime| may_renew && !lifetime.is_zero()) {
            context.renew_after((lifetime / 2).max(Duration::from_millis(500)));
        }
    }
}

fn kept(context: &Context) -> Json {
    serde_json::from_slice(&context.private()).unwrap_or_default()
}

/// The seconds left, from a count of them or from the time at which they end.
fn seconds_left(value: &Value) -> Option<f64> {
    /// In 2001. No lifetime is that long, so a larger number is a Unix time.
    const EARLIEST_TIME: f64 = 1e9;
    let (text, now) = (
        value.to_text()?,
        OffsetDateTime::now_utc().unix_timestamp() as f64,
    );
    let number = text
        .parse()
        .ok()
        .or_else(|| Some(parse_time(&text)?.unix_timestamp() as f64))?;
    Some(if number > EARLIEST_TIME {
        number - now
    } else {
        number
    })
}

#[async_trait]
impl EphemeralResource for RestEphemeral {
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
        ambiguity::check(context, self.table.fields, &config, &Value::Null);
        self.hooks().validate(context, &config)
    }

    async fn open(&self, context: &Context, typed: Value) -> Result<Value> {
        let config = dynamic::untyped(self.table.fields, typed.clone());
        let api = self.api.get()?;
        let caller = self.caller(&api, context);
        let answer = match caller.hooks.open(caller.client, &config).await? {
            Outcome::Done(answer) => {
                secrets::conceal_sensitive(&self.schema(), &answer);
                answer
            }
            Outcome::Generated => self.send_open(caller, &config).await?,
        };
        let opened = caller.with_arguments(&answer, &config);
        let lifetime = seconds_left(answer.at(self.table.lifetime))
            .or_else(|| seconds_left(opened.at(self.table.lifetime)));
        context.set_private(
            json!({ "opened": Json::from(&opened), "lifetime": lifetime })
                .to_string()
                .into(),
        );
        self.schedule_renewal(context);
        Ok(dynamic::typed(self.table.fields, opened, &typed))
    }

    async fn renew(&self, context: &Context) -> Result<()> {
        if let Some(response) = self.follow_up(context, Stage::Renew).await? {
            response.or_error()?;
        }
        self.schedule_renewal(context);
        Ok(())
    }

    async fn close(&self, context: &Context) -> Result<()> {
        let Some(response) = self.follow_up(context, Stage::Close).await? else {
            return Ok(());
        };
        let has_lapsed =
            response.is_missing() || response.status() == 401 && !self.table.credential.is_empty();
        if has_lapsed {
            Ok(())
        } else {
            response.or_error().map(drop)
        }
    }
}
