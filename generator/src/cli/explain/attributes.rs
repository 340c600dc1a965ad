//! Attributes and their flags, each with the line that would change it.

use crate::spec::{Attribute, Flag, Mode, Spec};
use std::fmt::Write;

pub(super) fn describe(spec: &Spec, prefix: &str, attributes: &[Attribute], text: &mut String) {
    for attribute in attributes {
        let path = format!("{prefix}{}", attribute.name);
        let mode = match attribute.mode {
            Mode::Required => "required",
            Mode::Optional if attribute.has(Flag::Variant) => "one variant",
            Mode::Optional => "optional",
            Mode::Computed => "computed",
        };
        let wire = attribute
            .wire
            .as_ref()
            .map(|wire| format!(", `{wire}` in the API"))
            .unwrap_or_default();
        _ = writeln!(
            text,
            "  {path}: {mode} {}{wire}",
            attribute.r#type.in_terraform()
        );
        for (why, undo) in attribute
            .flags
            .iter()
            .filter_map(|flag| flag_reason(attribute, *flag))
        {
            _ = writeln!(text, "      {why:<72}  {path}: {{ {undo} }}");
        }
        describe(
            spec,
            &format!("{path}."),
            spec.attributes_of(&attribute.r#type),
            text,
        );
    }
}

/// What a flag means and where it comes from, and the key that turns it off.
fn flag_reason(attribute: &Attribute, flag: Flag) -> Option<(&'static str, &'static str)> {
    let is_parameter = attribute.has(Flag::Parameter);
    Some(match flag {
        Flag::ForcesReplacement if is_parameter => (
            "forces replacement, as it is in the object's URL",
            "forces_replacement: false",
        ),
        Flag::ForcesReplacement if attribute.has(Flag::NotInUpdate) => (
            "forces replacement, as no update has it",
            "forces_replacement: false",
        ),
        Flag::ForcesReplacement => (
            "forces replacement, as it identifies the object or is configured so",
            "forces_replacement: false",
        ),
        Flag::NotInCreate if !attribute.has(Flag::NotInUpdate) => (
            "set by an update after the create, whose body lacks it",
            "in_create: true",
        ),
        Flag::AlwaysSent => (
            "sent in every write, as the document requires it",
            "always_send: false",
        ),
        Flag::Unread => (
            "kept when a read leaves it out, as the read's schema does",
            "readable: true",
        ),
        Flag::Opaque => (
            "never read, as responses give it another type",
            "response_name: PATH",
        ),
        Flag::Stable => (
            "stays known in an update, as a key or a creation time does",
            "stable: false",
        ),
        Flag::Sensitive => (
            "sensitive, by its format, `writeOnly` or its name",
            "sensitive: false",
        ),
        Flag::Unordered => (
            "its order is disregarded, as configured",
            "unordered: false",
        ),
        _ => return None,
    })
}
