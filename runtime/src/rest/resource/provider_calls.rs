//! The calls that Terraform makes for a resource.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value as Json;

use super::allowed::type_name;
use super::engine::{Engine, TIMEOUTS};
use super::guards::{deletion, replacement::Replacing};
use super::private::Private;
use super::run::Run;
use super::tags::{self, Tagging};
use super::update::change::is_changed;
use super::update::{calls, removals};
use super::{foreign, key, upgrade};
use crate::duration::parse_timeout;
use crate::provider::{Configured, Context, Plan, Resource, Result, unmovable};
use crate::rest::attributes::{self, Unset};
use crate::rest::call::Caller;
use crate::rest::client::{READ_TIMEOUT, WRITE_TIMEOUT};
use crate::rest::hooks::Erased;
use crate::rest::reconcile::{self, Shape, Write, dynamic};
use crate::rest::settings::Controls;
use crate::rest::table::{ProviderTable, ResourceTable};
use crate::rest::{Api, ambiguity};
use crate::schema::{Attribute, Nesting, Schema, Validator};
use crate::value::Value;

#[derive(Clone)]
pub struct RestResource {
    pub provider: &'static ProviderTable,
    pub table: &'static ResourceTable,
    pub hooks: Arc<dyn Erased>,
    pub has_hooks: bool,
    pub api: Configured<Api>,
    pub run: Configured<Run>,
    pub controls: Configured<Controls>,
}

impl RestResource {
    pub(super) fn connection(&self) -> Result<(Arc<Api>, Arc<Run>)> {
        Ok((self.api.get()?, self.run.get()?))
    }

    fn untyped(&self, object: Value) -> Value {
        dynamic::untyped(self.table.fields, object)
    }

    fn typed(&self, object: Value, source: &Value) -> Value {
        dynamic::typed(self.table.fields, object, source)
    }

    fn taggings(&self) -> Vec<Tagging> {
        Tagging::all(self.table, &self.controls.get().unwrap_or_default())
    }

    /// Takes the `timeouts` block out of `object`, merges its tags, and starts the clock for `action`.
    pub(super) fn engine<'a>(
        &'a self,
        (api, run): &'a (Arc<Api>, Arc<Run>),
        context: &'a Context,
        object: &mut Value,
        action: &str,
    ) -> Result<Engine<'a>> {
        let private = match action == "create" || object.is_null() {
            true => Private::imported(),
            false => Private::load(context, self.table)?,
        };
        if private.moved && action != "read" {
            return Err(foreign::not_read_yet(self.table));
        }
        let timeouts = take_timeouts(object);
        let given = std::mem::replace(object, tags::merged(self.table, object.clone()));
        let default = if action == "read" {
            READ_TIMEOUT
        } else {
            WRITE_TIMEOUT
        };
        let limit = timeouts
            .get(action)
            .as_str()
            .and_then(parse_timeout)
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
            run,
            has_hooks: self.has_hooks,
            timeouts,
            taggings: self.taggings(),
            given,
            is_write: action != "read",
            private,
            may_be_respelled: false,
            updated_key: None,
            old_failure: None,
        })
    }

    /// The configuration, with the default tags, and with provider settings standing in for the
    /// arguments that take them.
    fn config(&self, context: &Context, prior: &Value, private: &Private) -> Result<Value> {
        let mut config = self.untyped(context.config().clone());
        for tagging in self.taggings() {
            tagging.merge_config(&mut config, prior, private);
        }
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
                    .for_each(|value| config.set(field.name, value));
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

    fn config_to_write(&self, engine: &mut Engine, prior: &Value) -> Result<Value> {
        let config = self.config(engine.context, prior, &engine.private)?;
        for tagging in &engine.taggings {
            tagging.remember(engine.context.config(), prior, &mut engine.private);
        }
        Ok(config)
    }

    /// Plans in the engine's form, in which values have no types and tags include the defaults.
    fn plan_untyped(
        &self,
        context: &Context,
        mut config: Value,
        plan: &mut Plan,
        private: &Private,
    ) -> Result<()> {
        ambiguity::check(context, self.table.fields, &config, &plan.prior);
        plan.replace.clear();
        if plan.prior.is_null() {
            let root = Shape::root(self.table.fields);
            plan.planned = reconcile::plan(root, &config, &plan.prior, &Default::default());
            return self.finish_plan(context, plan);
        }
        let run = self.run.get().ok();
        if let Some(run) = &run {
            run.claims.hold(key::identity(self.table, &plan.prior));
        }
        let replacing = Replacing {
            provider: self.provider,
            table: self.table,
            context,
            private,
            allowed: run.as_ref().map(|run| &run.allowed_replacements),
        };
        let drifted = replacing.hold_back_drift(&mut config, &plan.prior);
        plan.replace = replacing.asked_for(&config, &plan.prior)?;
        plan.planned = self.plan_update(context, &config, plan, private);
        for names in drifted {
            plan.planned.set_at(&names, plan.prior.at(&names).clone());
        }
        if !plan.replace.is_empty() {
            self.plan_destroy(context, &plan.prior);
        }
        self.finish_plan(context, plan)
    }

    fn plan_update(
        &self,
        context: &Context,
        config: &Value,
        plan: &Plan,
        private: &Private,
    ) -> Value {
        let (root, prior) = (Shape::root(self.table.fields), &plan.prior);
        let removals = removals::find(self.table, config, prior, &private.memory);
        let memory = &removals.released(&private.memory);
        let mut open = reconcile::plan(root, config, prior, memory);
        removals.foretell(&mut open);
        let notices = removals.0.iter().filter(|_| plan.replace.is_empty());
        notices
            .filter_map(removals::notice)
            .for_each(|notice| context.warn(notice));
        let write = Write {
            prior,
            memory,
            ..Write::create(config, &open)
        };
        if plan.replace.is_empty() {
            let now = Write {
                before: prior,
                ..write
            };
            let notice = calls::notice(self.table, now, &|name| is_changed(root, write, name));
            notice.into_iter().for_each(|notice| context.warn(notice));
        }
        reconcile::quieten(root, write, &private.followers)
    }

    /// Takes over the state that another provider stored under this resource's type name.
    fn convert_namesake(&self, state: &Json) -> Result<Json> {
        let from = type_name(self.provider, self.table);
        foreign::convert(self.provider, self.table, &from, state)
    }

    fn finish_plan(&self, context: &Context, plan: &mut Plan) -> Result<()> {
        reconcile::hide_write_only(
            Shape::root(self.table.fields),
            &mut plan.planned,
            &Value::Null,
        );
        plan.planned
            .set(TIMEOUTS, context.config().get(TIMEOUTS).clone());
        key::plan_change(self.table, plan);
        self.hooks.plan(context, plan)?;
        key::check_planned(self.table, plan)
    }
}

fn take_timeouts(object: &mut Value) -> Value {
    match object {
        Value::Object(attributes) => attributes.remove(TIMEOUTS).unwrap_or_default(),
        _ => Value::Null,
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
        schema.first_version = table.first_version();
        table
            .import_id
            .iter()
            .fold(schema.version(table.version), |schema, path| {
                schema.identity(path)
            })
    }

    fn validate(&self, context: &Context, config: &Value) -> Result<()> {
        self.hooks.validate(context, &self.untyped(config.clone()))
    }

    async fn plan(&self, context: &Context, plan: &mut Plan) -> Result<()> {
        // A replacement's create is handed the private data of the object that it replaces.
        let private = match plan.prior.is_null() {
            true => Private::default(),
            false => Private::load(context, self.table)?,
        };
        if private.moved {
            return Err(foreign::not_read_yet(self.table));
        }
        // A tainted object is planned without its private data, and its delete gets the plan's.
        if plan.prior.is_null() && !Private::is_generated(context) {
            Private::imported().store(context, self.table);
        }
        let config = self.config(context, &plan.prior, &private)?;
        let merged = tags::merged(self.table, self.untyped(plan.prior.clone()));
        let prior = std::mem::replace(&mut plan.prior, merged);
        self.plan_untyped(context, config, plan, &private)?;
        for tagging in self.taggings() {
            tagging.split_plan(&mut plan.planned, context.config(), &prior, &private);
            let notice = tagging.notice(context.config(), &prior, &private);
            let notice = notice.filter(|_| plan.replace.is_empty());
            notice.into_iter().for_each(|notice| context.warn(notice));
        }
        // An apply plans again, and refreshes nothing first.
        let may_be_final = self.run.get().is_ok_and(|run| !run.has_refreshed());
        let (planned, sources) = (
            std::mem::take(&mut plan.planned),
            [context.config(), &prior],
        );
        plan.planned = dynamic::typed_plan(self.table.fields, planned, sources, may_be_final);
        plan.prior = prior;
        Ok(())
    }

    fn plan_destroy(&self, context: &Context, _state: &Value) {
        // A hook may well delete it.
        if self.table.delete.is_none() && !self.has_hooks {
            context.warn(deletion::stays(self.table));
        }
    }

    async fn create(&self, context: &Context, typed: Value) -> Result<Value> {
        let (connection, mut planned) = (self.connection()?, self.untyped(typed.clone()));
        let _turn = connection.1.start_write(self.table, &planned, true).await;
        let mut engine = self.engine(&connection, context, &mut planned, "create")?;
        let config = self.config_to_write(&mut engine, &Value::Null)?;
        let state = engine.create(&config, &planned).await?;
        Ok(self.typed(engine.finish(state), &typed))
    }

    async fn read(&self, context: &Context, typed: Value) -> Result<Option<Value>> {
        let (connection, mut state) = (self.connection()?, self.untyped(typed.clone()));
        connection.1.note_refresh();
        let mut engine = self.engine(&connection, context, &mut state, "read")?;
        let state = match engine.private.moved {
            true => Some(engine.arrive(&connection.0, state).await?),
            false => engine.refresh(state).await?,
        };
        Ok(state.map(|state| self.typed(engine.finish(state), &typed)))
    }

    async fn update(&self, context: &Context, prior: Value, typed: Value) -> Result<Value> {
        let (mut prior, mut planned) = (self.untyped(prior), self.untyped(typed.clone()));
        let connection = self.connection()?;
        let _turn = connection.1.start_write(self.table, &planned, false).await;
        let mut engine = self.engine(&connection, context, &mut planned, "update")?;
        take_timeouts(&mut prior);
        let config = self.config_to_write(&mut engine, &prior)?;
        let prior = tags::merged(self.table, prior);
        if planned != prior {
            planned = engine.update(&config, &prior, &planned).await?;
        }
        Ok(self.typed(engine.finish(planned), &typed))
    }

    async fn delete(&self, context: &Context, state: Value) -> Result<()> {
        let (connection, mut state) = (self.connection()?, self.untyped(state));
        let _turn = connection.1.start_write(self.table, &state, false).await;
        self.engine(&connection, context, &mut state, "delete")?
            .delete(state)
            .await
    }

    async fn import(&self, context: &Context, id: &str) -> Result<Value> {
        let connection = self.connection()?;
        let mut engine = self.engine(&connection, context, &mut Value::Null, "read")?;
        let state = engine.import(id).await?;
        Ok(engine.finish(state))
    }

    async fn row_keys(&self, context: &Context, address: Value) -> Result<Json> {
        let connection = self.connection()?;
        let engine = self.engine(&connection, context, &mut Value::Null, "read")?;
        engine.row_keys(&address).await
    }

    async fn import_identified(&self, context: &Context, state: Value) -> Result<Value> {
        let connection = self.connection()?;
        let mut engine = self.engine(&connection, context, &mut Value::Null, "read")?;
        let state = engine.respelled(state).await?;
        Ok(engine.finish(state))
    }

    fn move_from(&self, context: &Context, from: &str, version: i64, state: Json) -> Result<Json> {
        let is_generated = Private::is_generated(context);
        if self.table.moved_from.contains(&from) && version >= self.table.first_version() {
            if is_generated {
                return upgrade::upgrade(self.table, &*self.hooks, version, state);
            }
            // A hand-written provider may have had that name, and the `upgrade` hook may know it.
            if version < self.table.version {
                Private::moved().store(context, self.table);
                let state = upgrade::upgrade(self.table, &*self.hooks, version, state)?;
                return foreign::convert(self.provider, self.table, from, &state);
            }
        }
        let mut others = (self.provider.resources.iter()).filter(|own| own.name != self.table.name);
        if is_generated && others.any(|own| type_name(self.provider, own) == from) {
            return Err(unmovable(from));
        }
        Private::moved().store(context, self.table);
        foreign::convert(self.provider, self.table, from, &state)
    }

    fn upgrade(&self, version: i64, state: Json) -> Result<Json> {
        match version < self.table.first_version() {
            true => self.convert_namesake(&state),
            false => upgrade::upgrade(self.table, &*self.hooks, version, state),
        }
    }

    fn accept(&self, state: Json) -> Result<Json> {
        match foreign::is_ours(self.table, &state) {
            true => Ok(state),
            false => self.convert_namesake(&state),
        }
    }
}
