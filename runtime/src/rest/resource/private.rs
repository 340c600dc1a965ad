//! What a generated resource keeps in Terraform's private state. See `docs/formats.md`.

use serde_json::{Value as Json, json};

use crate::provider::{Context, Error, Result};
use crate::rest::reconcile::Memory;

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
}

impl Private {
    pub fn load(context: &Context) -> Result<Self> {
        let json: Json = serde_json::from_slice(&context.private()).unwrap_or_default();
        let text = |key| json[key].as_str().map(str::to_owned);
        match json["tfsmith"].as_u64() {
            Some(VERSION) => Ok(Self {
                memory: Memory::from_json(&json["memory"]),
                imported: json["imported"] == true,
                key: text("key"),
                job: text("job"),
            }),
            Some(version) => Err(Error::new("This state was written by a newer version of the provider")
                .detail(format!("Its private data has format {version}, and this provider knows {VERSION}. Upgrade the provider."))),
            // State from another provider, or edited by hand, knows as little as an import does.
            None => Ok(Self { imported: true, ..Self::default() }),
        }
    }

    pub fn store(&self, context: &Context) {
        let entries = [
            ("tfsmith", json!(VERSION)),
            ("memory", self.memory.to_json()),
            ("imported", json!(self.imported.then_some(true))),
            ("key", json!(self.key)),
            ("job", json!(self.job)),
        ];
        let json: Json = entries
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .collect();
        context.set_private(json.to_string().into());
    }
}
