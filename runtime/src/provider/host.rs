//! Runs provider code for each kind of call, in terms of values rather than wire messages.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
use std::time::Duration;

use tokio::sync::watch;

pub(crate) use super::context::Outcome;
pub(crate) use super::registry::Entry;
use super::registry::not_configured;
use super::{Context, Diagnostic, Error, Plan, Provider, Registry, Resource, Result, secrets};
use crate::schema::{Presence, Schema};
use crate::value::{Path, Value, json};

/// How long a call may run on after Stop, to learn the outcome of a request already sent.
const STOP_GRACE: Duration = Duration::from_secs(10);

pub(crate) struct Host {
    pub provider: Entry<dyn Provider>,
    pub registry: Registry,
    /// No call may change anything.
    pub is_read_only: bool,
    configured: AtomicBool,
    stop: watch::Sender<bool>,
}

impl Host {
    pub fn new(provider: Box<dyn Provider>) -> Self {
        let mut registry = Registry::default();
        provider.register(&mut registry);
        Self {
            provider: Entry::new(provider, Provider::schema),
            registry,
            is_read_only: false,
            configured: AtomicBool::new(false),
            stop: watch::Sender::new(false),
        }
    }

    pub fn context(&self, private: Vec<u8>) -> Context {
        let mut context = Context::new(private, self.stop.subscribe());
        context.is_read_only = self.is_read_only;
        context
    }

    pub fn unstoppable(&self, private: Vec<u8>) -> Context {
        Context::new(private, watch::channel(false).1)
    }

    pub fn stop(&self) {
        self.stop.send_replace(true);
    }

    /// Lets a process that outlives one run, in debug mode, serve the next after a Ctrl-C.
    pub fn resume(&self) {
        self.stop.send_replace(false);
    }

    pub fn type_name(&self, name: &str) -> String {
        format!("{}_{name}", self.provider.code.name())
    }

    pub fn resource(&self, type_name: &str) -> Result<&Entry<dyn Resource>> {
        self.find(&self.registry.resources, type_name)
    }

    pub fn find<'a, T>(&self, section: &'a BTreeMap<String, T>, type_name: &str) -> Result<&'a T> {
        let found = type_name
            .strip_prefix(&self.type_name(""))
            .and_then(|name| section.get(name));
        found.ok_or_else(|| Error::new(format!("This provider has no `{type_name}` of that kind")))
    }

    pub async fn configure(&self, context: &Context, config: &Value) -> Result<()> {
        let known =
            !config.has_unknown() || !config.is_unknown() && self.provider.code.preview(config);
        if known {
            self.provider.code.configure(context, config).await?;
        }
        self.configured.store(known, Ordering::SeqCst);
        Ok(())
    }

    pub async fn read(
        &self,
        context: &Context,
        resource: &dyn Resource,
        state: Value,
    ) -> Result<Value> {
        if !self.configured.load(Ordering::SeqCst) {
            log::warn!("not refreshing, as the provider's settings are not known yet");
            return Ok(state);
        }
        Ok(resource.read(context, state).await?.into())
    }

    /// For calls that have no earlier answer to fall back on.
    pub fn require_configured(&self) -> Result<()> {
        self.configured
            .load(Ordering::SeqCst)
            .then_some(())
            .ok_or_else(not_configured)
    }
}

/// Runs one call. A failure, a panic or a call that outlasts Stop ends up in `context`.
pub(crate) async fn guard<T>(
    context: &Context,
    call: impl Future<Output = Result<T>>,
) -> Option<T> {
    let mut call = pin!(call);
    let caught = std::future::poll_fn(|task| {
        catch_unwind(AssertUnwindSafe(|| call.as_mut().poll(task)))
            .unwrap_or_else(|panic| Poll::Ready(Err(panicked(&*panic))))
    });
    let result = tokio::select! {
        result = caught => result,
        error = abandoned(context) => Err(error),
    };
    result.map_err(|error| context.error(error)).ok()
}

fn panicked(panic: &dyn Any) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied());
    Error::new("The provider panicked")
        .detail(text.unwrap_or("no message"))
        .detail("This is a fault in the provider. Please report it; TF_LOG=error shows where it happened.")
}

/// Completes when a call has had its time after Stop.
async fn abandoned(context: &Context) -> Error {
    context.stopped().await;
    tokio::time::sleep(STOP_GRACE).await;
    Error::new("Interrupted").detail("The operation may have taken effect.")
}

pub(crate) fn validate(context: &Context, schema: &Schema, config: &Value) {
    let mut report = |path: &Path, fault: String| {
        let subject = if *path == Path::ROOT {
            "This block".into()
        } else {
            format!("`{path}`")
        };
        context.error(
            Error::new("Invalid value")
                .detail(format!("{subject} {fault}."))
                .at(path.clone()),
        );
    };
    if let Some(message) = &schema.deprecation {
        context.warn(Diagnostic::new("Deprecated").detail(message));
    }
    schema
        .validators
        .iter()
        .for_each(|rule| rule.check(config, &Path::ROOT, &mut report));
    // The CLIs check that a required argument is written, and not that it has a value.
    schema.walk_with_nulls(config, &mut |attribute, value, parent| {
        if attribute.presence == Presence::Required && value.is_null() {
            let fault = "is required, so it cannot be null".to_owned();
            report(&parent.attribute(&attribute.name), fault);
        }
    });
    schema.walk(config, &mut |attribute, value, path| {
        attribute
            .validators
            .iter()
            .for_each(|rule| rule.check(value, path, &mut report));
        if let Some(message) = &attribute.deprecation {
            let summary = format!("`{path}` is deprecated");
            context.warn(Diagnostic::new(summary).detail(message).at(path.clone()));
        }
    });
}

pub(crate) fn upgrade(
    resource: &Entry<dyn Resource>,
    version: i64,
    stored: &[u8],
) -> Result<Value> {
    let state = json::parse_deep(stored).map_err(|error| unreadable(&error))?;
    let state = match version < resource.schema().version {
        true => resource.code.upgrade(version, state)?,
        false => resource.code.accept(state)?,
    };
    json::decode(&state, resource.value_type()).map_err(|error| unreadable(&error))
}

pub(crate) fn take_over(
    context: &Context,
    resource: &Entry<dyn Resource>,
    source: &str,
    version: i64,
    stored: &[u8],
) -> Result<Value> {
    let state = json::parse_deep(stored).map_err(|error| unreadable(&error))?;
    let state = resource.code.move_from(context, source, version, state)?;
    json::decode(&state, resource.value_type()).map_err(|error| unreadable(&error))
}

fn unreadable(error: &dyn std::fmt::Display) -> Error {
    Error::new("The stored state does not fit this version of the provider").detail(error.to_string()).detail("The state is unchanged. Use the version of the provider that wrote it, or remove the object from state and import it.")
}

/// A CLI that does not know write-only attributes would store them.
pub(crate) fn refuse_write_only(context: &Context, schema: &Schema, config: &Value) {
    schema.walk(config, &mut |attribute, _, path| {
        if attribute.write_only {
            context.error(
                Error::new(format!("`{path}` is write-only"))
                    .detail("Write-only arguments need Terraform or OpenTofu 1.11 or later.")
                    .at(path.clone()),
            );
        }
    });
}

pub(crate) async fn plan(
    context: &Context,
    resource: &Entry<dyn Resource>,
    prior: Value,
    proposed: Value,
) -> Result<Plan> {
    if proposed.is_null() {
        resource.code.plan_destroy(context, &prior);
        return Ok(Plan {
            prior,
            planned: proposed,
            replace: Vec::new(),
        });
    }
    let mut plan = Plan::from_schema(resource.schema(), prior, context.config(), proposed);
    resource.code.plan(context, &mut plan).await?;
    Ok(plan)
}

pub(crate) async fn apply(
    context: &Context,
    resource: &dyn Resource,
    prior: Value,
    planned: Value,
) -> Result<Value> {
    if planned.is_null() {
        resource.delete(context, prior).await.map(|()| Value::Null)
    } else if prior.is_null() {
        resource.create(context, planned).await
    } else {
        resource.update(context, prior, planned).await
    }
}

/// Notes the secrets in a value that has just come from Terraform.
pub(crate) fn admit<T: ?Sized>(entry: &Entry<T>, value: Value) -> Value {
    secrets::conceal_sensitive(entry.schema(), &value);
    value
}
