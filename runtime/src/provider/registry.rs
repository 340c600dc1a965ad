use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use super::{
    Action, DataSource, EphemeralResource, Error, Function, ListResource, Resource, Result,
};
use crate::schema::Schema;
use crate::value::Type;

/// All that a provider offers, by name without the provider's prefix.
#[derive(Default)]
pub struct Registry {
    pub(crate) resources: BTreeMap<String, Entry<dyn Resource>>,
    pub(crate) data_sources: BTreeMap<String, Entry<dyn DataSource>>,
    pub(crate) ephemeral_resources: BTreeMap<String, Entry<dyn EphemeralResource>>,
    pub(crate) lists: BTreeMap<String, Entry<dyn ListResource>>,
    pub(crate) actions: BTreeMap<String, Entry<dyn Action>>,
    pub(crate) functions: BTreeMap<String, Box<dyn Function>>,
}

impl Registry {
    /// Adds a resource, in place of any that has this name.
    pub fn resource(&mut self, name: &str, resource: impl Resource) {
        let entry = Entry::new(Box::new(resource) as Box<dyn Resource>, Resource::schema);
        if self.resources.insert(name.to_owned(), entry).is_some() {
            self.lists.remove(name);
        }
    }

    /// Adds an ephemeral resource, in place of any that has this name.
    pub fn ephemeral_resource(&mut self, name: &str, resource: impl EphemeralResource) {
        self.ephemeral_resources.insert(
            name.to_owned(),
            Entry::new(Box::new(resource), EphemeralResource::schema),
        );
    }

    /// Lets the resource of this name be listed. Adding that resource anew takes its list away.
    pub fn list_resource(&mut self, name: &str, list: impl ListResource) {
        self.lists.insert(
            name.to_owned(),
            Entry::new(Box::new(list), ListResource::schema),
        );
    }

    /// Adds an action, in place of any that has this name.
    pub fn action(&mut self, name: &str, action: impl Action) {
        self.actions.insert(
            name.to_owned(),
            Entry::new(Box::new(action), Action::schema),
        );
    }

    /// Adds a function, in place of any that has this name.
    pub fn function(&mut self, name: &str, function: impl Function) {
        self.functions.insert(name.to_owned(), Box::new(function));
    }

    /// Adds a data source, in place of any that has this name.
    pub fn data_source(&mut self, name: &str, source: impl DataSource) {
        self.data_sources.insert(
            name.to_owned(),
            Entry::new(Box::new(source), DataSource::schema),
        );
    }
}

/// Provider code with its schema, built on first use: most processes need few of them.
pub(crate) struct Entry<T: ?Sized> {
    pub code: Box<T>,
    build: fn(&T) -> Schema,
    schema: OnceLock<Schema>,
    value_type: OnceLock<Type>,
}

impl<T: ?Sized> Entry<T> {
    pub fn new(code: Box<T>, build: fn(&T) -> Schema) -> Self {
        Self {
            code,
            build,
            schema: OnceLock::new(),
            value_type: OnceLock::new(),
        }
    }

    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| (self.build)(&self.code))
    }

    pub fn value_type(&self) -> &Type {
        self.value_type.get_or_init(|| self.schema().value_type())
    }
}

/// A client that [`super::Provider::configure`] supplies after the resources were registered.
/// Clones share it.
pub struct Configured<T>(Arc<RwLock<Option<Arc<T>>>>);

impl<T> Configured<T> {
    /// Supplies the client.
    pub fn set(&self, client: T) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(client));
    }

    /// The client. It is missing during validation, and in a plan whose provider settings are
    /// not all known.
    pub fn get(&self) -> Result<Arc<T>> {
        let client = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        client.ok_or_else(not_configured)
    }
}

pub(crate) fn not_configured() -> Error {
    Error::new("The provider is not configured yet").detail(
        "The provider's settings depend on values that are known only after apply. Add `depends_on` for the resources that supply them, or apply those first with `-target`.",
    )
}

impl<T> Default for Configured<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Configured<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
