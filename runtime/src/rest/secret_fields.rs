//! Tells redaction what the API calls its secrets, so that those of any object are hidden.

use std::collections::HashSet;

use super::table::{Field, ProviderTable};
use crate::provider::secrets;

pub fn conceal(table: &ProviderTable) {
    let mut waiting: Vec<&[Field]> = Vec::new();
    waiting.extend(table.resources.iter().map(|table| table.fields));
    waiting.extend(table.data_sources.iter().map(|table| table.fields));
    waiting.extend(table.ephemeral_resources.iter().map(|table| table.fields));
    waiting.extend(table.actions.iter().map(|table| table.fields));
    // Many attributes share one shape.
    let mut seen = HashSet::new();
    while let Some(fields) = waiting.pop() {
        if !seen.insert(std::ptr::from_ref(fields)) {
            continue;
        }
        for field in fields {
            if field.sensitive {
                secrets::conceal_field(field.wire);
                secrets::conceal_field(field.read_as.last().unwrap_or(&field.wire));
            }
            waiting.push(field.kind.fields());
        }
    }
}
