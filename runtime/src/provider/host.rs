//! Runs provider code for each kind of call, in terms of values rather than wire messages.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
use std::time::Duration;

use tokio::sync::watch;

pub(crate) use super::context::Outcome;
pub(crate) use super::registry::Entry;
use super::registry::not_configured;
use super::{
    Context, DataSource, Diagnostic, Error, Plan, Provider, Registry, Resource, Result, secrets,
};
use crate::schema::Schema;
use crate::value::{Path, Value, json};

/// How long a call may run on after Stop, to learn the outcome of a request already sent.
const STOP_GRACE: Duration = Duration::from_secs(10);

pub(crate) struct Host {
    pub provider: Entry<dyn Provider>,
    pub registry: Registry,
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
            configured: AtomicBool::new(false),
            stop: watch::Sender::new(false),
        }
    }

    pub fn context(&self, config: Value, private: Vec<u8>) -> Context {
        Context::new(config, private, self.stop.subscribe())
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
        let entry = self.registry.resources.get(self.short_name(type_name));
        entry.ok_or_else(|| Error::new(format!("This provider has no resource `{type_name}`")))
    }

    pub fn data_source(&self, type_name: &str) -> Result<&Entry<dyn DataSource>> {
        let entry = self.registry.data_sources.get(self.short_name(type_name));
        entry.ok_or_else(|| Error::new(format!("This provider has no data source `{type_name}`")))
    }

    fn short_name<'a>(&self, type_name: &'a str) -> &'a str {
        type_name
            .strip_prefix(&self.type_name(""))
            .unwrap_or_default()
    }

    pub async fn configure(&self, context: &Context, config: &Value) -> Result<()> {
        let known = !config.has_unknown();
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
        catch_unwind(AssertUnwindSafe(|| call.as_mut().poll(task))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Poll::Ready(Err(Error::new("The provider panicked").detail(text).detail(
                "This is a fault in the provider. Please report it; TF_LOG=error shows where it happened.",
            )))
        })
    });
    let abandoned = async {
        context.stopped().await;
        tokio::time::sleep(STOP_GRACE).await;
    };
    let result = tokio::select! {
        result = caught => result,
        () = abandoned => Err(Error::new("Interrupted").detail("The operation may have taken effect.")),
    };
    result.map_err(|error| context.error(error)).ok()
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
    let unreadable = |error: &dyn std::fmt::Display| {
        Error::new("The stored state does not fit this version of the provider")
            .detail(error.to_string())
            .detail("The state is unchanged. Use the version of the provider that wrote it, or remove the object from state and import it.")
    };
    let mut state = serde_json::from_slice(stored).map_err(|error| unreadable(&error))?;
    if version < resource.schema().version {
        state = resource.code.upgrade(version, state)?;
    }
    json::decode(&state, resource.value_type()).map_err(|error| unreadable(&error))
}

pub(crate) async fn plan(
    context: &Context,
    resource: &Entry<dyn Resource>,
    prior: Value,
    proposed: Value,
) -> Result<Plan> {
    if proposed.is_null() {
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
