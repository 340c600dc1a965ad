//! Guard 7: an update loses nothing. A write that replaces the object cannot send back a secret that
//! reads as a mask, so it is refused unless leaving the secret out is known to keep it.

use crate::provider::{DiagnosticKind, Error, Result};
use crate::rest::reconcile::undeclared::{self, Limits};
use crate::rest::reconcile::{self, Held, Sending, Write};
use crate::rest::resource::engine::{Engine, Found};
use crate::rest::resource::update::calls::{self, Wanted};
use crate::rest::table::Operation;

impl Engine<'_> {
    /// Checks every call that the update needs, before the first is sent.
    pub fn require_secrets_kept(&self, write: Write, before: &Found, wanted: Wanted) -> Result<()> {
        let (root, write) = (
            self.shape(),
            Write {
                before: &before.object,
                ..write
            },
        );
        for call in calls::due(self.table, write, wanted) {
            let object = Held {
                shown: &before.object,
                sent: &self.body(&call, write),
                prior: write.prior,
                memory: write.memory,
            };
            if let Some(path) =
                reconcile::dropped_secrets(root, object, call.how, &call.covered).first()
            {
                let cure =
                    "Set the secret in the configuration to its current value, or to a new one.";
                return Err(self.would_drop(
                    call.operation,
                    &path.to_string(),
                    cure,
                    "`kept_if_omitted: true`",
                ));
            }
            let limits = Limits {
                allowed: call.operation.undeclared,
                withheld: call.operation.withheld,
                moves: call.operation.moves,
            };
            let masked = undeclared::masked(root, &before.json, limits);
            if let Some(name) = masked
                .first()
                .filter(|_| call.is_main && call.how == Sending::Replace)
            {
                let cure = "The API's description does not mention the secret, so it cannot be configured.";
                return Err(self.would_drop(
                    call.operation,
                    name,
                    cure,
                    "`{ type: string, mode: optional, sensitive: true, kept_if_omitted: true }`",
                ));
            }
        }
        Ok(())
    }

    fn would_drop(&self, update: &Operation, secret: &str, cure: &str, line: &str) -> Error {
        let name = self.table.name;
        Error::new(format!("Updating the {name} could erase `{secret}`"))
            .detail(format!("{update} may drop what it is not sent, and the API shows only a mask for `{secret}`, which cannot be sent back. Nothing was changed. {cure}"))
            .detail(format!("If the API keeps a secret that a request leaves out, the provider's author can give the attribute {line} under `resources.{name}` in tfsmith.yaml."))
            .of_kind(DiagnosticKind::WouldDropSecret)
    }
}
