//! The provider's `allow_replacement`: the replacements in doubt that the user accepts.

use crate::provider::{Error, Result};
use crate::rest::attributes::field_at;
use crate::rest::settings::Settings;
use crate::rest::table::{ProviderTable, ResourceTable};
use crate::value::Value;

const NAME: &str = "allow_replacement";

pub struct AllowedReplacements(Vec<String>);

impl AllowedReplacements {
    /// Fails for an entry that names no resource type, or no attribute of one.
    pub fn new(provider: &ProviderTable, settings: &Settings) -> Result<Self> {
        let entries = settings
            .controls
            .get(NAME)
            .items()
            .iter()
            .filter_map(Value::to_text);
        let entries: Vec<_> = entries.collect();
        for entry in &entries {
            let (kind, attribute) = entry.split_once('.').unzip();
            let kind = kind.unwrap_or(entry);
            let mut tables = provider.resources.iter();
            let table = tables.find(|table| type_name(provider, table) == kind);
            let fault = match (table, attribute) {
                (None, _) => format!("This provider has no resource type `{kind}`."),
                (Some(table), Some(name)) if field_at(table.fields, &[name]).is_none() => {
                    format!("`{kind}` has no top-level attribute `{name}`.")
                }
                _ => continue,
            };
            let setting = settings.controls.name(NAME);
            return Err(Error::new(format!("`{setting}` cannot hold {entry:?}"))
                .detail(format!(
                    "{fault} Each entry is TYPE or TYPE.ATTRIBUTE, without a resource's own name."
                ))
                .at(setting));
        }
        Ok(Self(entries))
    }

    /// `entry` is `TYPE.ATTRIBUTE`.
    pub fn has(&self, entry: &str) -> bool {
        let kind = entry.split('.').next();
        (self.0.iter()).any(|allowed| allowed == entry || Some(&**allowed) == kind)
    }
}

pub fn type_name(provider: &ProviderTable, table: &ResourceTable) -> String {
    format!("{}_{}", provider.name, table.name)
}
