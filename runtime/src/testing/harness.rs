//! The stable face of a session, for tests of hooks.

use serde_json::Value as Json;

use crate::provider::session::{self, Report, Session};
use crate::provider::{Provider, Result};

/// Runs a provider with its hooks, from a plain `#[test]`.
///
/// Names lack the provider's prefix, and a data source is `data.NAME`. Values are JSON, with the
/// attributes' names in Terraform. A call fails with its first error.
///
/// ```no_run
/// # use tfsmith_runtime::{Provider, Result, json, testing::Harness};
/// # fn test(provider: impl Provider) -> Result<()> {
/// let shop = Harness::new(provider)?;
/// assert!(shop.validate("order", json!({ "quantity": 0 })).is_err());
///
/// shop.configure(json!({ "endpoint": "http://127.0.0.1:8080" }))?;
/// let order = shop.create("order", json!({ "quantity": 2 }))?;
/// assert_eq!(order.state["quantity"], 2);
/// shop.delete(order)
/// # }
/// ```
pub struct Harness(Session);

/// A managed object, as Terraform would store it.
#[derive(Clone, Debug)]
pub struct Object {
    /// A copy of its attributes.
    pub state: Json,
    name: String,
    stored: session::Object,
}

impl Object {
    fn of(name: &str, report: Report<session::Object>) -> Result<Self> {
        let stored = report.into_result()?;
        Ok(Self {
            state: Json::from(&stored.state),
            name: name.to_owned(),
            stored,
        })
    }
}

impl Harness {
    /// The provider is not configured yet, which is enough to validate.
    pub fn new(provider: impl Provider) -> Result<Self> {
        Session::new(provider).map(Self)
    }

    /// Takes the provider block. Settings that it leaves out fall back to the environment.
    pub fn configure(&self, settings: Json) -> Result<()> {
        self.0.configure(&settings).into_result()
    }

    /// Runs the validators and the `validate` hook on a configuration.
    pub fn validate(&self, name: &str, config: Json) -> Result<()> {
        self.0.validate(name, Some(&config)).into_result()
    }

    /// Runs the `validate` hook with every argument unknown, as when each comes from a resource
    /// that is yet to be made.
    pub fn validate_unknown(&self, name: &str) -> Result<()> {
        self.0.validate(name, None).into_result()
    }

    /// Validates, plans and applies a new object.
    pub fn create(&self, name: &str, config: Json) -> Result<Object> {
        Object::of(name, self.0.create(name, &config))
    }

    /// Validates, plans and applies another configuration. A plan to replace the object is an error.
    pub fn update(&self, object: Object, config: Json) -> Result<Object> {
        Object::of(
            &object.name,
            self.0.update(&object.name, &object.stored, &config),
        )
    }

    /// Refreshes an object. `None` says that it is gone.
    pub fn refresh(&self, object: Object) -> Result<Option<Object>> {
        let now = Object::of(&object.name, self.0.read(&object.name, &object.stored))?;
        Ok(Some(now).filter(|now| !now.state.is_null()))
    }

    /// Imports an object by its id, and refreshes it.
    pub fn import(&self, name: &str, id: &str) -> Result<Option<Object>> {
        self.refresh(Object::of(name, self.0.import(name, id))?)
    }

    /// Destroys an object.
    pub fn delete(&self, object: Object) -> Result<()> {
        Object::of(&object.name, self.0.delete(&object.name, &object.stored)).map(drop)
    }

    /// Reads a data source.
    pub fn read(&self, name: &str, config: Json) -> Result<Json> {
        let report = self
            .0
            .read_data_source(name.trim_start_matches("data."), &config);
        Ok(Json::from(&report.into_result()?))
    }
}
