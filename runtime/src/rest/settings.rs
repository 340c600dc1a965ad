//! The provider block, with the environment's values where it is silent.

use std::sync::Arc;

use super::attributes::{self, Unset};
use super::client::url;
use super::table::{CONTROL, Field, Kind, ProviderTable};
use super::wire;
use crate::provider::{Error, Result, secrets};
use crate::schema::{Attribute, Content, Schema};
use crate::value::{NULL, Path, Type, Value};

pub struct Settings {
    table: &'static ProviderTable,
    values: Value,
    endpoint: Option<String>,
    pub controls: Arc<Controls>,
}

/// The arguments that steer the provider itself, with their values in the provider block.
#[derive(Default)]
pub struct Controls(Vec<Control>);

struct Control {
    usual_name: &'static str,
    field: &'static Field,
    /// `None` if a hook's setting has taken its name.
    value: Option<Value>,
}

impl Controls {
    pub fn new(table: &'static ProviderTable, of_hooks: &[Attribute], config: &Value) -> Self {
        let controls = table.settings.iter().filter_map(|setting| {
            let name = setting.field.name;
            let is_free = of_hooks.iter().all(|other| other.name != name);
            Some(Control {
                usual_name: setting.role.strip_prefix(CONTROL)?,
                field: &setting.field,
                value: is_free.then(|| config.get(name).clone()),
            })
        });
        Self(controls.collect())
    }

    /// Whether the argument `name` of the provider block is a control.
    pub fn has(&self, name: &str) -> bool {
        (self.0.iter()).any(|control| control.field.name == name && control.value.is_some())
    }

    fn find(&self, usual_name: &str) -> Option<&Control> {
        (self.0.iter()).find(|control| control.usual_name == usual_name)
    }

    /// What users call a control.
    pub fn name<'a>(&self, usual_name: &'a str) -> &'a str {
        (self.find(usual_name)).map_or(usual_name, |control| control.field.name)
    }

    pub fn get(&self, usual_name: &str) -> &Value {
        let control = self.find(usual_name);
        (control.and_then(|control| control.value.as_ref())).unwrap_or(&NULL)
    }
}

impl Settings {
    pub fn new(
        table: &'static ProviderTable,
        schema: &Schema,
        config: &Value,
        controls: Arc<Controls>,
    ) -> Result<Self> {
        let mut values = config.clone();
        for attribute in schema
            .attributes
            .iter()
            .filter(|a| matches!(a.content, Content::Plain(Type::String)))
        {
            if values.get(&attribute.name).is_null() {
                let from_environment = std::env::var(variable(table, &attribute.name)).ok();
                values.set(
                    &attribute.name,
                    from_environment.filter(|text| !text.is_empty()),
                );
            }
        }
        super::secret_fields::conceal(table);
        secrets::conceal_sensitive(schema, &values);
        let mut settings = Self {
            table,
            values,
            endpoint: None,
            controls,
        };
        settings.endpoint = match (settings.url("endpoint")?, table.default_endpoint) {
            (None, Some(default)) => Some(settings.checked_url("endpoint", default)?),
            (configured, _) => configured,
        };
        settings.read_switch("insecure")?;
        Ok(settings)
    }

    /// Gives a boolean setting the environment's value, if the block is silent.
    fn read_switch(&mut self, role: &'static str) -> Result<()> {
        let name = self.name(role);
        let variable = variable(self.table, name);
        let text = std::env::var(&variable).unwrap_or_default();
        if self.has(role) && self.get(role).is_null() && !text.is_empty() {
            let value = wire::scalar(Kind::Bool, &text.into())
                .ok_or_else(|| Error::new(format!("{variable} must be `true` or `false`")))?;
            self.values.set(name, value);
        }
        Ok(())
    }

    /// A control's number, from the provider block, the environment or the author's default.
    pub fn limit(&self, usual_name: &str) -> Result<Option<f64>> {
        let Some(Control { field, value, .. }) = self.controls.find(usual_name) else {
            return Ok(None);
        };
        let variable = variable(self.table, field.name);
        let text = std::env::var(&variable).unwrap_or_default();
        let (value, source) = match value {
            Some(Value::Unknown) => {
                return Err(Error::new(format!("`{}` is not known until apply", field.name))
                    .detail("The plan sends requests too, so it needs this limit. Give it a value that depends on no resource.")
                    .at(field.name));
            }
            Some(Value::Null) if !text.is_empty() => {
                let number = wire::scalar(Kind::Number, &text.trim().into());
                let fault = || Error::new(format!("{variable} must be a number"));
                (number.ok_or_else(fault)?, variable)
            }
            Some(Value::Null) | None => (
                attributes::fallback(field).into(),
                format!("The default of `{}`", field.name),
            ),
            Some(value) => (value.clone(), format!("`{}`", field.name)),
        };
        let mut fault = None;
        for rule in attributes::attribute(field, Unset::StaysNull).validators {
            rule.check(&value, &Path::ROOT, &mut |_, text| fault = Some(text));
        }
        match fault {
            Some(fault) => Err(Error::new(format!("{source} {fault}"))),
            None => Ok(value.as_number().map(|number| number.to_f64())),
        }
    }

    fn has(&self, role: &str) -> bool {
        self.table
            .settings
            .iter()
            .any(|setting| setting.role == role)
    }

    /// Whether servers' certificates go unchecked.
    pub fn is_insecure(&self) -> bool {
        self.has("insecure") && self.get("insecure").as_bool() == Some(true)
    }

    /// A setting that paths are added to.
    pub fn url(&self, role: &str) -> Result<Option<String>> {
        let text = self.text(role);
        text.map(|text| self.checked_url(role, text)).transpose()
    }

    fn checked_url(&self, role: &str, text: &str) -> Result<String> {
        let base = url::tidy(text.trim().trim_end_matches('/'));
        let has_user = base
            .split('/')
            .nth(2)
            .is_some_and(|host| host.contains('@'));
        if url::origin(&base).is_none() || base.contains(['?', '#']) || has_user {
            let (name, path) = (self.name(role), self.base_path().unwrap_or("/v1"));
            return Err(Error::new(format!("`{name}` is not the URL of an API"))
                .detail(format!("The URL needs `https://` or `http://`, a host and any base path, and must have no credentials or query: `https://api.example.com{path}`."))
                .at(name));
        }
        Ok(base)
    }

    /// What the endpoint must end in, where the document gives that and no host.
    pub fn base_path(&self) -> Option<&'static str> {
        let first = self.table.servers.first().copied();
        first.filter(|server| {
            server.len() > 1 && server.starts_with('/') && !server.starts_with("//")
        })
    }

    pub fn all(&self) -> &Value {
        &self.values
    }

    /// What users call the setting that has this role.
    pub fn name<'a>(&self, role: &'a str) -> &'a str {
        self.table
            .settings
            .iter()
            .find(|setting| setting.role == role)
            .map_or(role, |setting| setting.field.name)
    }

    pub fn get(&self, role: &str) -> &Value {
        self.values.get(self.name(role))
    }

    pub fn text(&self, role: &str) -> Option<&str> {
        self.get(role).as_str().filter(|text| !text.is_empty())
    }

    pub fn endpoint(&self) -> Result<&str> {
        self.endpoint
            .as_deref()
            .ok_or_else(|| match self.base_path() {
                Some(path) => self.missing("endpoint").detail(format!(
                    "The URL includes the API's base path: `https://api.example.com{path}`."
                )),
                None => self.missing("endpoint"),
            })
    }

    pub fn missing(&self, role: &str) -> Error {
        let name = self.name(role);
        Error::new(format!("`{name}` is not set")).detail(format!(
            "Set it in the provider block, or set {} in the environment.",
            variable(self.table, name)
        ))
    }
}

fn variable(table: &ProviderTable, setting: &str) -> String {
    format!("{}_{setting}", table.name)
        .to_uppercase()
        .replace('-', "_")
}
