//! Drives a provider in this process as Terraform would, with no CLI and no wire.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::host::{self, Entry, Host, guard};
use super::{
    Action, Context, DataSource, Diagnostic, EphemeralResource, Error, Plan, Provider, Resource,
    Result, secrets,
};
use crate::schema::{Attribute, Nesting, Presence};
use crate::value::{NULL, Value, json};

/// What Terraform stores of one object. The default stands for one that does not exist.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// Its attributes, or null.
    pub state: Value,
    /// The provider's own bytes.
    pub private: Vec<u8>,
}

/// What a call gave, which is worth having even if it failed. Its messages hold no secret.
#[derive(Debug)]
pub struct Report<T> {
    /// After a failure, what Terraform would keep.
    pub value: T,
    /// Empty if the call succeeded.
    pub errors: Vec<Diagnostic>,
    /// What Terraform would warn of.
    pub warnings: Vec<Diagnostic>,
}

impl<T> Report<T> {
    /// The value, or the first error.
    pub fn into_result(self) -> Result<T> {
        self.errors.into_iter().next().map_or(Ok(self.value), Err)
    }
}

/// A provider at work. Calls block, names lack the provider's prefix, and a configuration is
/// JSON by attribute name in which what is missing is null.
pub struct Session {
    pub(super) host: Host,
    runtime: tokio::runtime::Runtime,
}

impl Session {
    /// Starts `provider`, which is not configured yet.
    pub fn new(provider: impl Provider) -> Result<Self> {
        Self::of(Host::new(Box::new(provider)))
    }

    pub(super) fn of(host: Host) -> Result<Self> {
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        Ok(Self {
            host,
            runtime: runtime.worker_threads(1).enable_all().build()?,
        })
    }

    /// Takes the provider block.
    pub fn configure(&self, config: &Json) -> Report<()> {
        let provider = &self.host.provider;
        let report = self.run(&[], async |context| {
            let config = checked(context, provider, config, Provider::validate)?;
            self.host.configure(context, &config).await
        });
        report.map(|_| ())
    }

    /// Checks a resource's configuration, or with `data.` before its name a data source's. With
    /// no `config`, every argument is unknown.
    pub fn validate(&self, name: &str, config: Option<&Json>) -> Report<()> {
        let report = self.run(&[], async |context| {
            let registry = &self.host.registry;
            match name.split_once('.') {
                Some(("data", name)) => validate(
                    context,
                    self.find(&registry.data_sources, name)?,
                    config,
                    DataSource::validate,
                ),
                Some(("ephemeral", name)) => validate(
                    context,
                    self.find(&registry.ephemeral_resources, name)?,
                    config,
                    EphemeralResource::validate,
                ),
                Some(("action", name)) => validate(
                    context,
                    self.find(&registry.actions, name)?,
                    config,
                    Action::validate,
                ),
                _ => validate(
                    context,
                    self.resource(name.trim_start_matches("resource."))?,
                    config,
                    Resource::validate,
                ),
            }
        });
        report.map(|_| ())
    }

    /// What `config` would change, or None after an error. No change leaves `planned` as `prior`.
    pub fn plan(&self, resource: &str, prior: &Object, config: &Json) -> Report<Option<Plan>> {
        let report = self.planned(resource, prior, config);
        report.map(|(planned, _)| planned.map(|(plan, ..)| plan))
    }

    /// Plans and creates an object. One that came to exist before a failure is in the report.
    pub fn create(&self, resource: &str, config: &Json) -> Report<Object> {
        self.update(resource, &Object::default(), config)
    }

    /// Plans and makes a change in place. A plan that replaces the object is an error.
    pub fn update(&self, resource: &str, prior: &Object, config: &Json) -> Report<Object> {
        let mut planning = self.planned(resource, prior, config);
        let (plan, config, private) = match planning.value.0.take() {
            Some(planned) if planning.errors.is_empty() && planned.0.planned != prior.state => {
                planned
            }
            _ => return planning.map(|_| prior.clone()),
        };
        let mut report = self.change(resource, prior, config, &private, async |context, code| {
            if let Some(path) = plan.replace.first().filter(|_| !prior.state.is_null()) {
                return Err(
                    Error::new(format!("A change of `{path}` replaces the object"))
                        .at(path.clone()),
                );
            }
            host::apply(context, code, plan.prior, plan.planned).await
        });
        report.warnings.splice(..0, planning.warnings);
        report
    }

    /// Refreshes an object. Its state is null if it is gone.
    pub fn read(&self, resource: &str, prior: &Object) -> Report<Object> {
        self.change(
            resource,
            prior,
            Value::Null,
            &prior.private,
            async |context, code| self.host.read(context, code, prior.state.clone()).await,
        )
    }

    /// Destroys an object. Its state is null unless that failed.
    pub fn delete(&self, resource: &str, prior: &Object) -> Report<Object> {
        self.change(
            resource,
            prior,
            Value::Null,
            &prior.private,
            async |context, code| {
                host::apply(context, code, prior.state.clone(), Value::Null).await
            },
        )
    }

    /// Turns an import id into what [`Self::read`] needs, which should follow.
    pub fn import(&self, resource: &str, id: &str) -> Report<Object> {
        self.change(
            resource,
            &Object::default(),
            Value::Null,
            &[],
            async |context, code| code.import(context, id).await,
        )
    }

    /// Reads a data source.
    pub fn read_data_source(&self, name: &str, config: &Json) -> Report<Value> {
        let report = self.run(&[], async |context| {
            let source = self.find(&self.host.registry.data_sources, name)?;
            let config = checked(context, source, config, DataSource::validate)?;
            source.code.read(context, config).await
        });
        report.map(|(state, _)| state.unwrap_or_default())
    }

    /// As Ctrl-C in Terraform: calls that are waiting give up, until [`Self::resume`].
    pub fn stop(&self) {
        self.host.stop();
    }

    /// Lets calls run again after [`Self::stop`].
    pub fn resume(&self) {
        self.host.resume();
    }

    pub(super) fn resource(&self, name: &str) -> Result<&Entry<dyn Resource>> {
        self.find(&self.host.registry.resources, name)
    }

    pub(super) fn find<'a, T>(
        &self,
        section: &'a BTreeMap<String, T>,
        name: &str,
    ) -> Result<&'a T> {
        self.host.find(section, &self.host.type_name(name))
    }

    /// The plan, with the configuration and the private bytes that its apply takes.
    fn planned(&self, name: &str, prior: &Object, config: &Json) -> Ran<(Plan, Value, Vec<u8>)> {
        self.run(&prior.private, async |context| {
            let resource = self.resource(name)?;
            context.set_config(decode(resource, config)?);
            let config = checked(context, resource, config, Resource::validate)?;
            let proposed = propose(&resource.schema().attributes, &prior.state, &config);
            let mut plan = host::plan(context, resource, prior.state.clone(), proposed).await?;
            plan.planned = resource.schema().without_write_only(plan.planned);
            Ok((plan, config, context.private()))
        })
    }

    /// Runs a call that gives an object's new state.
    fn change(
        &self,
        name: &str,
        prior: &Object,
        config: Value,
        private: &[u8],
        call: impl AsyncFnOnce(&Context, &dyn Resource) -> Result<Value>,
    ) -> Report<Object> {
        let report = self.run(private, async |context| {
            context.set_config(config);
            self.host.require_configured()?;
            call(context, &*self.resource(name)?.code).await
        });
        report.map(|(state, outcome)| {
            let Some((state, resource)) = state.or(outcome.saved).zip(self.resource(name).ok())
            else {
                return prior.clone();
            };
            let state = resource
                .schema()
                .without_write_only(state.without_unknowns());
            // The wire would give every attribute a place, null or not.
            let whole = json::decode_untyped(&Json::from(&state), resource.value_type());
            Object {
                state: host::admit(resource, whole.unwrap_or(state)),
                private: outcome.private,
            }
        })
    }

    pub(super) fn run<T>(
        &self,
        private: &[u8],
        call: impl AsyncFnOnce(&Context) -> Result<T>,
    ) -> Ran<T> {
        let context = self.host.context(private.to_vec());
        let value = self
            .runtime
            .block_on(guard(&context, async { call(&context).await }));
        let mut outcome = context.finish();
        Report {
            errors: outcome.errors.drain(..).map(redacted).collect(),
            warnings: outcome.warnings.drain(..).map(redacted).collect(),
            value: (value, outcome),
        }
    }
}

/// A call's result, if it has one, and what else it left.
type Ran<T> = Report<(Option<T>, host::Outcome)>;

impl<T> Report<T> {
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Report<U> {
        Report {
            value: change(self.value),
            errors: self.errors,
            warnings: self.warnings,
        }
    }
}

fn redacted(mut message: Diagnostic) -> Diagnostic {
    message.summary = secrets::redact(&message.summary);
    message.detail = secrets::redact(&message.detail);
    message
}

pub(super) fn decode<T: ?Sized>(entry: &Entry<T>, config: &Json) -> Result<Value> {
    Ok(host::admit(
        entry,
        json::decode_untyped(config, entry.value_type())?,
    ))
}

/// The `validate` method of a provider, a resource or the like.
type Validate<T> = fn(&T, &Context, &Value) -> Result<()>;

/// With no `config`, every argument is unknown.
fn validate<T: ?Sized>(
    context: &Context,
    entry: &Entry<T>,
    config: Option<&Json>,
    validate: Validate<T>,
) -> Result<()> {
    if let Some(config) = config {
        return checked(context, entry, config, validate).map(drop);
    }
    let attributes = entry.schema().attributes.iter();
    let unknown = Value::object(attributes.map(|attribute| match attribute.presence {
        Presence::Computed => (attribute.name.to_string(), Value::Null),
        _ => (attribute.name.to_string(), Value::Unknown),
    }));
    validate(&entry.code, context, &unknown)
}

/// A configuration that has passed the checks of Terraform, of the schema and of the provider.
fn checked<T: ?Sized>(
    context: &Context,
    entry: &Entry<T>,
    config: &Json,
    validate: Validate<T>,
) -> Result<Value> {
    let mut names = config.as_object().into_iter().flat_map(|all| all.keys());
    let config = decode(entry, config)?;
    if let Some(name) = names.find(|name| !config.entries().contains_key(*name)) {
        return Err(Error::new(format!("There is no attribute `{name}`")));
    }
    check(context, entry, config, validate)
}

pub(super) fn check<T: ?Sized>(
    context: &Context,
    entry: &Entry<T>,
    config: Value,
    validate: Validate<T>,
) -> Result<Value> {
    let schema = entry.schema();
    schema.walk(&config, &mut |attribute, _, path| {
        if attribute.presence == Presence::Computed {
            context.error(Error::new(format!("`{path}` is read-only")).at(path.clone()));
        }
    });
    host::validate(context, schema, &config);
    let last = context.outcome().errors.pop();
    last.map_or(Ok(()), Err)?;
    validate(&entry.code, context, &config).map(|()| config)
}

/// What Terraform proposes: the configuration, with prior values where it leaves the choice open.
pub(super) fn propose(attributes: &[Attribute], prior: &Value, config: &Value) -> Value {
    if config.is_null() {
        return Value::Null;
    }
    Value::object(attributes.iter().map(|attribute| {
        let (prior, config) = (prior.get(&attribute.name), config.get(&attribute.name));
        let proposed = match attribute.children() {
            _ if config.is_null() && attribute.is_computed() => prior.clone(),
            Some((nesting, children)) if !config.is_null() => {
                propose_nested(nesting, children, prior, config)
            }
            _ => config.clone(),
        };
        (attribute.name.to_string(), proposed)
    }))
}

fn propose_nested(
    nesting: Nesting,
    children: &[Attribute],
    prior: &Value,
    config: &Value,
) -> Value {
    let items = config.items().iter();
    match nesting {
        Nesting::Single => propose(children, prior, config),
        Nesting::List => items
            .enumerate()
            .map(|(index, item)| propose(children, prior.items().get(index).unwrap_or(&NULL), item))
            .collect(),
        Nesting::Set => items
            .map(|item| {
                let mut before = prior.items().iter();
                let unchanged = before.find(|before| propose(children, before, item) == **before);
                unchanged.unwrap_or(item).clone()
            })
            .collect(),
        Nesting::Map => Value::object(
            (config.entries().iter())
                .map(|(key, entry)| (key, propose(children, prior.get(key), entry))),
        ),
    }
}
