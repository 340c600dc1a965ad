//! A resource that runs from its table.

mod attachment;
mod create;
mod delete;
mod import;
mod jobs;
mod key;
mod list;
mod locks;
mod namesakes;
mod private;
mod read;
mod search;
mod update;
mod upgrade;
mod wait;

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value as Json;

use super::Api;
use super::attributes::{self, Unset};
use super::call::Caller;
use super::client::{READ_TIMEOUT, WRITE_TIMEOUT};
use super::hooks::Erased;
use super::reconcile::{self, Shape};
use super::table::ResourceTable;
use crate::provider::{Configured, Context, Diagnostic, Plan, Resource, Result, unmovable};
use crate::schema::{Attribute, Nesting, Schema, Validator, parse_duration};
use crate::value::Value;
pub use list::RestList;
pub use locks::Locks;
use private::Private;

const TIMEOUTS: &str = "timeouts";

#[derive(Clone)]
pub struct RestResource {
    table: &'static ResourceTable,
    hooks: Arc<dyn Erased>,
    api: Configured<Api>,
    locks: Locks,
}

/// One call from Terraform for one object.
struct Engine<'a> {
    table: &'static ResourceTable,
    caller: Caller<'a>,
    context: &'a Context,
    /// The `timeouts` block, which no API sees but every stored state must hold.
    timeouts: Value,
    private: Private,
    /// The key at hand is in the user's spelling, which may not be the server's.
    may_be_respelled: bool,
    /// The read is of a name that should be free, which some APIs refuse as a bad request.
    expects_nothing: bool,
    /// The status of failure that the object had before this update.
    old_failure: Option<String>,
}

impl RestResource {
    pub fn new(
        table: &'static ResourceTable,
        hooks: Arc<dyn Erased>,
        api: Configured<Api>,
        locks: &Locks,
    ) -> Self {
        Self {
            table,
            hooks,
            api,
            locks: locks.clone(),
        }
    }

    /// Takes the `timeouts` block out of `object`, and starts the clock for `action`.
    fn engine<'a>(
        &'a self,
        api: &'a Api,
        context: &'a Context,
        object: &mut Value,
        action: &str,
    ) -> Result<Engine<'a>> {
        let timeouts = take_timeouts(object);
        let default = if action == "read" {
            READ_TIMEOUT
        } else {
            WRITE_TIMEOUT
        };
        let limit = timeouts
            .get(action)
            .as_str()
            .and_then(parse_duration)
            .unwrap_or(default);
        let caller = Caller {
            client: api.client(context).with_timeout(limit),
            hooks: &*self.hooks,
            fields: self.table.fields,
            key: self.table.key,
        };
        Ok(Engine {
            table: self.table,
            caller,
            context,
            timeouts,
            private: Private::load(context, self.table)?,
            may_be_respelled: false,
            expects_nothing: false,
            old_failure: None,
        })
    }

    /// The configuration, with provider settings standing in for the arguments that take them.
    fn config(&self, context: &Context, prior: &Value) -> Result<Value> {
        let mut config = context.config().clone();
        take_timeouts(&mut config);
        reconcile::default_versions(Shape::root(self.table.fields), &mut config);
        for field in self.table.fields {
            if !config.get(field.name).is_null() {
                continue;
            }
            let fallback = attributes::fallback(field);
            let Some(role) = field.setting else {
                fallback
                    .into_iter()
                    .for_each(|own| config.set(field.name, own));
                continue;
            };
            let value = match self.api.get() {
                Ok(api) if fallback.is_some() && api.settings.text(role).is_none() => {
                    fallback.into()
                }
                Ok(api) => {
                    let text = api.settings.text(role).ok_or_else(|| {
                        api.settings
                            .missing(role)
                            .detail("Or set it on this resource.")
                    })?;
                    attributes::parse_at(self.table.fields, &[field.name], text).into()
                }
                Err(_) if prior.is_null() => Value::Unknown,
                Err(_) => prior.get(field.name).clone(),
            };
            config.set(field.name, value);
        }
        Ok(config)
    }
}

fn take_timeouts(object: &mut Value) -> Value {
    match object {
        Value::Object(attributes) => attributes.remove(TIMEOUTS).unwrap_or_default(),
        _ => Value::Null,
    }
}

impl Engine<'_> {
    fn shape(&self) -> Shape {
        self.caller.shape()
    }

    /// Stores the private data, and returns `state` as Terraform wants it.
    fn finish(&self, mut state: Value) -> Value {
        self.private.store(self.context, self.table);
        reconcile::hide_write_only(self.shape(), &mut state, &Value::Null);
        state.set(TIMEOUTS, self.timeouts.clone());
        state
    }
}

#[async_trait]
impl Resource for RestResource {
    fn schema(&self) -> Schema {
        let table = self.table;
        let limit = |action: &'static str| {
            let default = if action == "read" { "5m" } else { "20m" };
            Attribute::string(action)
                .validate(Validator::Duration)
                .describe(format!("Defaults to `{default}`."))
        };
        let timeouts = Attribute::block(
            TIMEOUTS,
            Nesting::Single,
            ["create", "read", "update", "delete"].map(limit),
        );
        let mut schema = attributes::schema(
            table.fields,
            Unset::ServerDecides,
            table.description,
            table.deprecated,
        );
        schema.attributes.push(
            timeouts.describe("How long each operation may take, retries and polling included."),
        );
        schema.validators.extend(table.rules);
        table
            .import_id
            .iter()
            .fold(schema.version(table.version), |schema, path| {
                schema.identity(path)
            })
    }

    fn validate(&self, context: &Context, config: &Value) -> Result<()> {
        self.hooks.validate(context, config)
    }

    async fn plan(&self, context: &Context, plan: &mut Plan) -> Result<()> {
        let (root, prior) = (Shape::root(self.table.fields), &plan.prior);
        let config = self.config(context, prior)?;
        // A replacement's create is handed the private data of the object that it replaces.
        let private = if prior.is_null() {
            Private::default()
        } else {
            Private::load(context, self.table)?
        };
        let removals = update::removals::find(self.table, &config, prior, &private.memory);
        plan.planned = reconcile::plan(root, &config, prior, &removals.released(&private.memory));
        removals.foretell(&mut plan.planned);
        reconcile::hide_write_only(root, &mut plan.planned, &Value::Null);
        plan.planned
            .set(TIMEOUTS, context.config().get(TIMEOUTS).clone());
        plan.replace.clear();
        if !prior.is_null() {
            let found =
                reconcile::replacements(root, &config, prior, &private.memory, private.imported);
            for path in found
                .assumed
                .into_iter()
                .filter(|_| found.forced.is_empty())
            {
                let detail = format!(
                    "The API does not return `{path}` and cannot change it, so the imported object is assumed to have the configured value. To be sure that it has, apply with `-replace`."
                );
                context.warn(
                    Diagnostic::new("A value is recorded without being sent")
                        .detail(detail)
                        .at(path),
                );
            }
            let notices = removals.0.iter().filter(|_| found.forced.is_empty());
            notices
                .filter_map(update::removals::notice)
                .for_each(|notice| context.warn(notice));
            plan.replace = found.forced;
        }
        key::plan_change(self.table, plan);
        self.hooks.plan(context, plan)?;
        key::check_planned(self.table, plan)
    }

    async fn create(&self, context: &Context, mut planned: Value) -> Result<Value> {
        let api = self.api.get()?;
        let _turn = self.locks.take(self.table, &planned).await;
        context.set_private(Vec::new());
        let mut engine = self.engine(&api, context, &mut planned, "create")?;
        let state = engine
            .create(&self.config(context, &Value::Null)?, &planned)
            .await?;
        Ok(engine.finish(state))
    }

    async fn read(&self, context: &Context, mut state: Value) -> Result<Option<Value>> {
        let api = self.api.get()?;
        let mut engine = self.engine(&api, context, &mut state, "read")?;
        Ok(engine
            .refresh(state)
            .await?
            .map(|state| engine.finish(state)))
    }

    async fn update(
        &self,
        context: &Context,
        mut prior: Value,
        mut planned: Value,
    ) -> Result<Value> {
        let api = self.api.get()?;
        let _turn = self.locks.take(self.table, &planned).await;
        let mut engine = self.engine(&api, context, &mut planned, "update")?;
        take_timeouts(&mut prior);
        if planned != prior {
            planned = engine
                .update(&self.config(context, &prior)?, &prior, &planned)
                .await?;
        }
        Ok(engine.finish(planned))
    }

    async fn delete(&self, context: &Context, mut state: Value) -> Result<()> {
        let api = self.api.get()?;
        let _turn = self.locks.take(self.table, &state).await;
        self.engine(&api, context, &mut state, "delete")?
            .delete(state)
            .await
    }

    async fn import(&self, context: &Context, id: &str) -> Result<Value> {
        let api = self.api.get()?;
        let mut engine = self.engine(&api, context, &mut Value::Null, "read")?;
        let state = engine.import(id).await?;
        Ok(engine.finish(state))
    }

    async fn import_identified(&self, context: &Context, state: Value) -> Result<Value> {
        let api = self.api.get()?;
        let mut engine = self.engine(&api, context, &mut Value::Null, "read")?;
        let state = engine.respelled(state).await?;
        Ok(engine.finish(state))
    }

    fn move_from(&self, _: &Context, type_name: &str, version: i64, state: Json) -> Result<Json> {
        if !self.table.moved_from.contains(&type_name) {
            return Err(unmovable(type_name));
        }
        self.upgrade(version, state)
    }

    fn upgrade(&self, version: i64, state: Json) -> Result<Json> {
        upgrade::upgrade(self.table, &*self.hooks, version, state)
    }
}
