//! Which secrets a write would lose. A mask is never sent back, so a write that replaces what
//! holds one drops the secret behind it.

use super::mask::{guarded, is_mask, names_secret};
use super::meaning::parse;
use super::memory::{Memory, NOTHING};
use super::pairing::Pairs;
use super::sending::Sending;
use super::shape::{Form, Shape};
use crate::value::{Path, Value};

/// One value: as the API shows it, as the write sends it, and as it is in state.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub shown: &'a Value,
    pub sent: &'a Value,
    pub prior: &'a Value,
    pub memory: &'a Memory,
}

impl Held<'_> {
    fn child(self, name: &str) -> Self {
        Self {
            shown: self.shown.get(name),
            sent: self.sent.get(name),
            prior: self.prior.get(name),
            memory: self.memory.child(name),
        }
    }

    /// Whether state has only the server's mask, so that the secret was never the user's to remove.
    fn is_only_mask(self, shape: Shape) -> bool {
        let mut parts = self.prior.items().iter().chain([self.prior]);
        self.prior == self.shown && parts.any(|part| is_mask(shape, part))
    }
}

/// The secrets that the user left alone and the write drops, in the top-level attributes `covered`.
pub fn dropped_secrets(root: Shape, object: Held, how: Sending, covered: &[&str]) -> Vec<Path> {
    let mut found = Vec::new();
    for field in root
        .fields()
        .filter(|field| covered.contains(&field.name()))
    {
        in_attribute(field, object, how, &Path::ROOT, &mut found);
    }
    found
}

fn in_attribute(field: Shape, object: Held, how: Sending, path: &Path, found: &mut Vec<Path>) {
    let held = object.child(field.name());
    let is_sent = object.sent.entries().contains_key(field.name());
    // What was configured and is not sent was removed on purpose. Where the mask outlived such a
    // removal, the server has shown that leaving the secret out changes nothing.
    let has_twin = |(_, version)| !object.prior.get(version).is_null();
    let is_meant = held.memory.is_configured() && !held.is_only_mask(field)
        || held.memory.masked
        || field.field.twins.is_some_and(has_twin)
        || field.field.variant && !object.sent.is_null();
    if field.is_computed()
        || field.field.kept_if_omitted
        || !is_sent && (is_meant || how != Sending::Replace)
    {
        return;
    }
    // In the place of a mask, an API may only say that there is a secret.
    let flags = [
        format!("{}_set", field.name()),
        format!("has_{}", field.name()),
    ];
    let is_flagged = (flags.iter()).any(|flag| object.shown.get(flag).as_bool() == Some(true));
    if !is_sent && field.sensitive && field.field.in_update && held.shown.is_null() && is_flagged {
        found.push(path.attribute(field.name()));
    }
    // A null that is sent clears the value on purpose.
    if !is_sent || !held.sent.is_null() {
        within(
            field,
            held,
            how.inside(field),
            &path.attribute(field.name()),
            found,
        );
    }
}

fn within(shape: Shape, held: Held, how: Sending, path: &Path, found: &mut Vec<Path>) {
    match shape.form(held.shown) {
        _ if held.shown.is_null() => {}
        Form::Leaf if held.sent.is_null() && is_mask(guarded(shape, held.memory), held.shown) => {
            found.push(path.clone());
        }
        Form::Leaf => {}
        Form::Json => {
            let [shown, sent, prior] =
                &[held.shown, held.sent, held.prior].map(|value| parse(shape, value));
            let tree = Held {
                shown,
                sent,
                prior,
                ..held
            };
            within(shape.element(), tree, how, path, found);
        }
        Form::Object => {
            for child in shape.fields().filter(|child| child.field.in_update) {
                in_attribute(child, held, how, path, found);
            }
        }
        Form::Map => {
            for key in held.shown.entries().keys() {
                let entry = Shape {
                    sensitive: shape.sensitive || names_secret(key),
                    ..shape.element()
                };
                let inner = held.child(key);
                let is_meant = held.memory.is_configured()
                    && !inner.prior.is_null()
                    && !inner.is_only_mask(entry);
                // A patch may well put the map in place whole.
                let is_at_risk =
                    how == Sending::Replace || how.may_lose() && inner.is_only_mask(entry);
                if !inner.sent.is_null() || is_at_risk && !is_meant {
                    within(entry, inner, how, &path.key(key), found);
                }
            }
        }
        Form::List if held.sent.is_null() => {
            for (index, shown) in held.shown.items().iter().enumerate() {
                within(
                    shape.element(),
                    Held { shown, ..held },
                    how,
                    &path.index(index),
                    found,
                );
            }
        }
        Form::List => {
            let shown = Pairs::certain(shape, held.sent.items(), held.shown.items());
            let prior = Pairs::certain(shape, held.sent.items(), held.prior.items());
            for (index, sent) in held.sent.items().iter().enumerate() {
                let memory = prior.position(index).map(|at| held.memory.element(at));
                let element = Held {
                    shown: shown.partner(index),
                    sent,
                    prior: prior.partner(index),
                    memory: memory.unwrap_or(&NOTHING),
                };
                // No kind of patch reaches into a list.
                within(
                    shape.element(),
                    element,
                    Sending::Replace,
                    &path.index(index),
                    found,
                );
            }
        }
    }
}
