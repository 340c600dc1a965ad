//! The provider block, with the environment's values where it is silent.

use super::client::url;
use super::table::ProviderTable;
use crate::provider::{Error, Result, secrets};
use crate::schema::{Content, Schema};
use crate::value::{Type, Value};

pub struct Settings {
    table: &'static ProviderTable,
    values: Value,
    endpoint: Option<String>,
}

impl Settings {
    pub fn new(table: &'static ProviderTable, schema: &Schema, config: &Value) -> Result<Self> {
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
        };
        if let Some(endpoint) = settings.text("endpoint").or(table.default_endpoint) {
            let endpoint = url::tidy(endpoint.trim().trim_end_matches('/'));
            let has_user = endpoint
                .split('/')
                .nth(2)
                .is_some_and(|host| host.contains('@'));
            if url::origin(&endpoint).is_none() || endpoint.contains(['?', '#']) || has_user {
                let name = settings.name("endpoint");
                return Err(Error::new(format!("`{name}` is not the URL of an API"))
                    .detail("It needs `https://` or `http://`, a host and any base path, and takes no credentials or query: `https://api.example.com/v1`.")
                    .at(name));
            }
            settings.endpoint = Some(endpoint);
        }
        Ok(settings)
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
            .ok_or_else(|| self.missing("endpoint"))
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
