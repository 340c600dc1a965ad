//! The secrets that this process has seen, kept so that no log line or diagnostic repeats one.
//!
//! Servers quote requests and other objects in their errors, so leaving secrets out of our own
//! messages is not enough. This module uses only `schema` and `value`.

mod fields;
pub mod names;
mod readings;
#[cfg(test)]
mod tests;
mod values;

use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use crate::schema::Schema;
use crate::value::Value;
use fields::Fields;
use values::Values;

const MARK: &str = "(sensitive)";
/// A server chooses how long its message is, and each byte is read many times over.
const LONGEST_TEXT: usize = 64 << 10;

static SECRETS: RwLock<Secrets> = RwLock::new(Secrets::new());

fn secrets() -> RwLockWriteGuard<'static, Secrets> {
    SECRETS.write().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn conceal(secret: &str) {
    secrets().values.add(secret);
}

/// Conceals the text and numbers in a value, and in the JSON that a string holds.
pub(crate) fn conceal_value(value: &Value) {
    let Secrets { values, fields } = &mut *secrets();
    values.add_all(value, fields);
}

/// Conceals whatever a message gives as the value of a field of this name, whoever it belongs to.
pub(crate) fn conceal_field(name: &str) {
    secrets().fields.add(name);
}

pub(crate) fn conceal_sensitive(schema: &Schema, object: &Value) {
    schema.walk(object, &mut |attribute, value, _| {
        if attribute.sensitive {
            conceal_field(&attribute.name);
            conceal_value(value);
        }
    });
}

/// `text` with a mark in place of each secret, cut short if it is very long.
pub(crate) fn redact(text: &str) -> String {
    let secrets = SECRETS.read().unwrap_or_else(PoisonError::into_inner);
    secrets.redact(text)
}

struct Secrets {
    values: Values,
    fields: Fields,
}

impl Secrets {
    const fn new() -> Self {
        Self {
            values: Values::new(),
            fields: Fields::new(),
        }
    }

    fn redact(&self, text: &str) -> String {
        // The start of a secret is recognised before an ellipsis, so cutting one in two is safe.
        let text = match text.char_indices().nth(LONGEST_TEXT) {
            Some((end, _)) => &format!("{}…", &text[..end]),
            None => text,
        };
        let mut hidden = vec![false; text.len()];
        // Some text is redacted twice, and must come out the same.
        for (start, _) in text.match_indices(MARK) {
            hidden[start..start + MARK.len()].fill(true);
        }
        for reading in readings::of(text) {
            let known = self.values.find(&reading.text, &self.fields);
            for span in known.into_iter().chain(self.fields.find(&reading.text)) {
                hidden[reading.source_of(span)].fill(true);
            }
        }
        let mut redacted = String::with_capacity(text.len());
        for (index, character) in text.char_indices() {
            if !hidden[index] {
                redacted.push(character);
            } else if index == 0 || !hidden[index - 1] {
                redacted.push_str(MARK);
            }
        }
        redacted
    }
}
