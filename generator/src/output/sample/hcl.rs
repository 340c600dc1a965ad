//! Samples as HCL, laid out as `terraform fmt` would.

use serde_json::Value as Json;

use super::{Members, Sample};

/// A string in which nothing is taken for a template.
pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for (index, c) in text.char_indices() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            // Doubling would be misread after another such sign, and an escape cannot be.
            '$' | '%' if text[index..].trim_start_matches(c).starts_with('{') => {
                out.push_str(&format!("\\u{:04x}", u32::from(c)))
            }
            _ if c.is_control() => out.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out + "\""
}

/// The lines inside a block, `depth` levels in.
pub fn body(members: &Members, depth: usize) -> String {
    assignments(
        members
            .iter()
            .map(|(name, value)| (name.clone(), expression(value, depth)))
            .collect(),
        depth,
    )
}

/// Neighbours that each take one line have their `=` in one column.
pub fn assignments(members: Vec<(String, String)>, depth: usize) -> String {
    let mut text = String::new();
    for group in members.chunk_by(|a, b| !a.1.contains('\n') && !b.1.contains('\n')) {
        let width = group.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        group.iter().for_each(|(name, value)| {
            text.push_str(&format!("{}{name:width$} = {value}\n", "  ".repeat(depth)))
        });
    }
    text
}

pub fn expression(sample: &Sample, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    match sample {
        Sample::Plain(Json::String(text)) => quoted(text),
        Sample::Plain(Json::Array(items)) => expression(
            &Sample::List(items.iter().cloned().map(Sample::Plain).collect()),
            depth,
        ),
        Sample::Plain(Json::Object(entries)) => expression(
            &Sample::Object(
                entries
                    .iter()
                    .map(|(key, entry)| (key.clone(), Sample::Plain(entry.clone())))
                    .collect(),
            ),
            depth,
        ),
        Sample::Plain(other) => other.to_string(),
        Sample::Reference {
            provider,
            resource,
            attribute,
        } => format!("{provider}_{resource}.example.{}", attribute.join(".")),
        Sample::Encoded(json) => format!(
            "jsonencode({})",
            expression(&Sample::Plain(json.clone()), depth)
        ),
        Sample::Object(members) if members.is_empty() => "{}".into(),
        Sample::Object(members) => format!(
            "{{\n{}{indent}}}",
            assignments(
                members
                    .iter()
                    .map(|(name, value)| (key(name), expression(value, depth + 1)))
                    .collect(),
                depth + 1
            )
        ),
        Sample::List(items) => {
            let items: Vec<_> = items
                .iter()
                .map(|item| expression(item, depth + 1))
                .collect();
            match items.iter().any(|item| item.contains('\n')) {
                true => format!(
                    "[\n{}{indent}]",
                    items
                        .iter()
                        .map(|item| format!("{indent}  {item},\n"))
                        .collect::<String>()
                ),
                false => format!("[{}]", items.join(", ")),
            }
        }
    }
}

/// In ASCII, since `fmt` measures other text in a way of its own.
fn key(name: &str) -> String {
    let is_bare = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare && name != "for" {
        return name.to_owned();
    }
    quoted(name)
        .chars()
        .map(|c| {
            if c.is_ascii() {
                c.to_string()
            } else {
                format!("\\U{:08x}", u32::from(c))
            }
        })
        .collect()
}
