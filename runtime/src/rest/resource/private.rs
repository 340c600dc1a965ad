//! What a generated resource keeps in Terraform's private state. See `docs/formats.md`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::upgrade;
use crate::provider::{Context, Error, Result};
use crate::rest::reconcile::{Followers, Memory};
use crate::rest::table::ResourceTable;
use crate::rest::wire;

const VERSION: u64 = 1;

#[derive(Default)]
pub struct Private {
    pub memory: Memory,
    /// The object was not created here, so state may lack values that cannot be read.
    pub imported: bool,
    /// The key that URLs need, where it is spelled otherwise than in state.
    pub key: Option<String>,
    /// The job of a create that was cut short before the object had a key.
    pub job: Option<String>,
    /// No read has shown yet that the key leads to the object that the create made.
    pub unconfirmed: bool,
    pub followers: Followers,
    /// For each create-only attribute that has changed on the server, by its dotted path, the
    /// digests of the values that it had before.
    pub former_values: BTreeMap<String, BTreeSet<String>>,
}

impl Private {
    /// Terraform upgrades state without its private data, so that is done here.
    pub fn load(context: &Context, table: &ResourceTable) -> Result<Self> {
        let json: Json = serde_json::from_slice(&context.private()).unwrap_or_default();
        let text = |key| json[key].as_str().map(str::to_owned);
        let mut memory = Memory::from_json(&json["memory"]);
        let changes = (json["schema"].as_i64().unwrap_or(0)..table.version)
            .flat_map(|from| upgrade::changes(table, from));
        changes.for_each(|change| memory.migrate(change, change.path()));
        match json["tfsmith"].as_u64() {
            Some(VERSION) => Ok(Self {
                memory, imported: json["imported"] == true,
                key: text("key"),
                job: text("job"),
                unconfirmed: json["unconfirmed"] == true,
                followers: sets(&json["followers"]),
                former_values: sets(&json["former_values"]),
            }),
            Some(version) => Err(Error::new("This state was written by a newer version of the provider")
                .detail(format!("Its private data has format {version}, and this provider knows {VERSION}. Upgrade the provider."))),
            // State from another provider, or edited by hand, knows as little as an import does.
            None => Ok(Self { imported: true, ..Self::default() }),
        }
    }

    pub fn store(&self, context: &Context, table: &ResourceTable) {
        let entries = [
            ("tfsmith", json!(VERSION)),
            (
                "schema",
                json!(Some(table.version).filter(|version| *version > 0)),
            ),
            ("memory", self.memory.to_json()),
            ("imported", json!(self.imported.then_some(true))),
            ("key", json!(self.key)),
            ("job", json!(self.job)),
            ("unconfirmed", json!(self.unconfirmed.then_some(true))),
            ("followers", json!(self.followers)),
            ("former_values", json!(self.former_values)),
        ];
        let json: Json = entries
            .into_iter()
            .filter(|(_, value)| !value.is_null() && *value != json!({}))
            .collect();
        context.set_private(wire::sorted(json).to_string().into());
    }
}

fn sets(json: &Json) -> BTreeMap<String, BTreeSet<String>> {
    serde_json::from_value(json.clone()).unwrap_or_default()
}
