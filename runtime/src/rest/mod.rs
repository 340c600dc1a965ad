//! The engine that runs generated resources against a REST API, and the hooks that refine it.

mod action;
mod ambiguity;
mod answer;
mod attributes;
mod call;
mod client;
mod data_source;
mod encode;
mod ephemeral;
mod hooks;
mod jobs;
#[doc(hidden)]
pub mod judgement;
mod layout;
mod lifted;
mod lookup;
mod paging;
mod progress;
#[doc(hidden)]
pub mod reconcile;
mod removed;
mod resource;
mod secret_fields;
mod settings;
#[doc(hidden)]
pub mod table;
mod waiting;
mod wire;

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;

#[doc(hidden)]
pub use client::Pace;
pub use client::{Api, Client, Credential, ProviderHooks, Request, Response};
pub use hooks::{Call, Hooks, Outcome, Stage, Transforms};

use crate::provider::{Configured, Context, Diagnostic, Provider, Registry, Result};
use crate::schema::Schema;
use crate::value::Value;
use attributes::Unset;
use hooks::{Erased, NoHooks};
use settings::Controls;
use table::{ActionTable, DataSourceTable, EphemeralTable, ProviderTable, ResourceTable};

/// A provider made of generated tables and the hooks that go with them.
pub struct RestProvider {
    table: &'static ProviderTable,
    version: &'static str,
    hooks: Arc<dyn ProviderHooks>,
    resource_hooks: BTreeMap<&'static str, Arc<dyn Erased>>,
    data_source_hooks: BTreeMap<&'static str, Arc<dyn Erased>>,
    ephemeral_hooks: BTreeMap<&'static str, Arc<dyn Erased>>,
    action_hooks: BTreeMap<&'static str, Arc<dyn Erased>>,
    probe_pace: Option<Arc<Pace>>,
    /// They are there even while other settings are unknown.
    controls: Configured<Controls>,
    api: Configured<Api>,
    run: Configured<resource::Run>,
}

#[doc(hidden)]
impl RestProvider {
    pub fn new(table: &'static ProviderTable, version: &'static str) -> Self {
        Self {
            table,
            version,
            hooks: Arc::new(NoHooks),
            resource_hooks: BTreeMap::new(),
            data_source_hooks: BTreeMap::new(),
            ephemeral_hooks: BTreeMap::new(),
            action_hooks: BTreeMap::new(),
            probe_pace: None,
            controls: Configured::default(),
            api: Configured::default(),
            run: Configured::default(),
        }
    }

    pub fn with_hooks(self, hooks: impl ProviderHooks) -> Self {
        Self {
            hooks: Arc::new(hooks),
            ..self
        }
    }

    /// The probe runs many providers at one pace, and settles a create of unknown outcome itself.
    pub fn for_probe(self, pace: Arc<Pace>) -> Self {
        Self {
            probe_pace: Some(pace),
            ..self
        }
    }

    pub fn with_resource_hooks(mut self, table: &ResourceTable, hooks: impl Hooks) -> Self {
        self.resource_hooks.insert(table.name, Arc::new(hooks));
        self
    }

    pub fn with_data_source_hooks(mut self, table: &DataSourceTable, hooks: impl Hooks) -> Self {
        self.data_source_hooks.insert(table.name, Arc::new(hooks));
        self
    }

    pub fn with_ephemeral_hooks(mut self, table: &EphemeralTable, hooks: impl Hooks) -> Self {
        self.ephemeral_hooks.insert(table.name, Arc::new(hooks));
        self
    }

    pub fn with_action_hooks(mut self, table: &ActionTable, hooks: impl Hooks) -> Self {
        self.action_hooks.insert(table.name, Arc::new(hooks));
        self
    }
}

#[async_trait]
impl Provider for RestProvider {
    fn name(&self) -> &str {
        self.table.name
    }

    fn source_address(&self) -> String {
        self.table.address.to_owned()
    }

    fn tables(&self) -> String {
        format!("{:#?}", self.table)
    }

    fn schema(&self) -> Schema {
        let generated = self
            .table
            .settings
            .iter()
            .map(|setting| attributes::attribute(&setting.field, Unset::StaysNull));
        let extra = self.hooks.settings();
        let kept: Vec<_> = generated
            .filter(|setting| extra.iter().all(|other| other.name != setting.name))
            .collect();
        Schema::new(kept.into_iter().chain(extra)).describe(self.table.description)
    }

    fn register(&self, registry: &mut Registry) {
        let hooks = |all: &BTreeMap<_, Arc<dyn Erased>>, name| {
            all.get(name).cloned().unwrap_or_else(|| Arc::new(NoHooks))
        };
        for table in self.table.removed {
            let provider = self.table.name;
            registry.resource(table.name, removed::Removed { provider, table });
        }
        for table in self.table.resources {
            let resource = resource::RestResource {
                provider: self.table,
                table,
                hooks: hooks(&self.resource_hooks, table.name),
                has_hooks: self.resource_hooks.contains_key(table.name),
                api: self.api.clone(),
                run: self.run.clone(),
                controls: self.controls.clone(),
            };
            registry.resource(table.name, resource.clone());
            if let Some(list) = &table.list {
                registry.list_resource(
                    table.name,
                    resource::RestList {
                        table: list,
                        resource,
                    },
                );
            }
        }
        for table in self.table.data_sources {
            let hooks = hooks(&self.data_source_hooks, table.name);
            registry.data_source(
                table.name,
                data_source::RestDataSource {
                    table,
                    hooks,
                    api: self.api.clone(),
                },
            );
        }
        for table in self.table.ephemeral_resources {
            registry.ephemeral_resource(
                table.name,
                ephemeral::RestEphemeral {
                    table,
                    hooks: self.ephemeral_hooks.get(table.name).cloned(),
                    api: self.api.clone(),
                },
            );
        }
        for table in self.table.actions {
            registry.action(
                table.name,
                action::RestAction {
                    table,
                    hooks: hooks(&self.action_hooks, table.name),
                    api: self.api.clone(),
                },
            );
        }
        self.hooks.register(registry, &self.api);
    }

    fn preview(&self, config: &Value) -> bool {
        let controls = Controls::new(self.table, &self.hooks.settings(), config);
        let mut settings = config.entries().iter();
        let can_connect = settings.all(|(name, value)| !value.has_unknown() || controls.has(name));
        self.controls.set(controls);
        can_connect
    }

    async fn configure(&self, context: &Context, config: &Value) -> Result<()> {
        (self.controls).set(Controls::new(self.table, &self.hooks.settings(), config));
        let settings =
            settings::Settings::new(self.table, &self.schema(), config, self.controls.get()?)?;
        if settings.is_insecure() {
            let [insecure, ca] = ["insecure", "ca_certificate"].map(|role| settings.name(role));
            context.warn(Diagnostic::new(format!("`{insecure}` is set, so servers' certificates are not checked")).detail(format!(
                "Anyone between the provider and the server can read and change requests, credentials included. To trust a private or self-signed certificate, give it as `{ca}` instead."
            )));
        }
        let repeats_creates = self.probe_pace.is_none();
        (self.run).set(resource::Run::new(self.table, &settings, repeats_creates)?);
        self.api.set(Api::new(
            self.table,
            self.version,
            settings,
            self.hooks.clone(),
            self.probe_pace.clone().unwrap_or_default(),
        )?);
        Ok(())
    }
}
