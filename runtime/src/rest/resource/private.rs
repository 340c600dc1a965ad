//! What a generated resource keeps in Terraform's private state. See `docs/formats.md`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::upgrade;
use crate::provider::{Context, Error, Result};
use crate::rest::reconcile::{Followers, Memory, is_withheld};
use crate::rest::table::ResourceTable;
use crate::rest::wire;
use crate::value::Value;

const VERSION: u64 = 1;

#[derive(Default)]
pub struct Private {
    pub memory: Memory,
    /// The object was not created here, so state may lack values that cannot be read.
    pub imported: bool,
    /// Another provider wrote the state, and no read has checked it yet.
    pub moved: bool,
    /// The key was worked out from another provider's state.
    pub guessed_key: bool,
    /// The dotted paths of the values that came from another provider and cannot be read.
    pub carried: BTreeSet<String>,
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
    /// The arguments in which default tags were written while the configuration left them unset.
    pub unset_tags: BTreeSet<String>,
}

impl Private {
    pub fn imported() -> Self {
        Self {
            imported: true,
            ..Self::default()
        }
    }

    pub fn moved() -> Self {
        Self {
            moved: true,
            ..Self::imported()
        }
    }

    /// Whether a provider that tfsmith generated wrote the private data.
    pub fn is_generated(context: &Context) -> bool {
        serde_json::from_slice::<Json>(&context.private())
            .is_ok_and(|json| json["tfsmith"].is_u64())
    }

    /// The paths in `carried` that no write has taken from the configuration since.
    pub fn carried_paths(&self) -> impl Iterator<Item = Vec<&str>> {
        let paths = self.carried.iter().map(|path| path.split('.').collect());
        paths.filter(|names: &Vec<_>| {
            let memory = (names.iter()).fold(&self.memory, |memory, name| memory.child(name));
            !memory.is_configured()
        })
    }

    /// Puts back the carried values that a read withholds, such as a token that was shown only once.
    pub fn keep_carried(&self, state: &mut Value, prior: &Value) {
        for names in self.carried_paths() {
            if is_withheld(state.at(&names)) && !prior.at(&names).is_null() {
                state.set_at(&names, prior.at(&names).clone());
            }
        }
    }

    /// Terraform upgrades state without its private data, so that is done here.
    pub fn load(context: &Context, table: &ResourceTable) -> Result<Self> {
        let json: Json = serde_json::from_slice(&context.private()).unwrap_or_default();
        let schema = json["schema"].as_i64().unwrap_or(0);
        let Some(version) = json["tfsmith"]
            .as_u64()
            .filter(|_| schema >= table.first_version())
        else {
            return Ok(Self::moved());
        };
        if version != VERSION {
            return Err(Error::new("This state was written by a newer version of the provider")
                .detail(format!("The state's private data has format {version}, and this provider reads up to {VERSION}. Upgrade the provider.")));
        }
        let text = |key| json[key].as_str().map(str::to_owned);
        let mut memory = Memory::from_json(&json["memory"]);
        let changes = (schema..table.version).flat_map(|from| upgrade::changes(table, from));
        changes.for_each(|change| memory.migrate(change, change.path()));
        Ok(Self {
            memory,
            imported: json["imported"] == true,
            moved: json["moved"] == true,
            guessed_key: json["guessed_key"] == true,
            carried: serde_json::from_value(json["carried"].clone()).unwrap_or_default(),
            key: text("key"),
            job: text("job"),
            unconfirmed: json["unconfirmed"] == true,
            followers: sets(&json["followers"]),
            former_values: sets(&json["former_values"]),
            unset_tags: serde_json::from_value(json["unset_tags"].clone()).unwrap_or_default(),
        })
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
            ("moved", json!(self.moved.then_some(true))),
            ("guessed_key", json!(self.guessed_key.then_some(true))),
            (
                "carried",
                json!(Some(&self.carried).filter(|all| !all.is_empty())),
            ),
            ("key", json!(self.key)),
            ("job", json!(self.job)),
            ("unconfirmed", json!(self.unconfirmed.then_some(true))),
            ("followers", json!(self.followers)),
            ("former_values", json!(self.former_values)),
            (
                "unset_tags",
                json!(Some(&self.unset_tags).filter(|names| !names.is_empty())),
            ),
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
