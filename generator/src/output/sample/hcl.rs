//! Samples as HCL, laid out as `terraform fmt` would.

use serde_json::Value as Json;

use super::{Members, Sample};

/// A list that would be longer on one line gets a line for each element.
const LONGEST_LIST: usize = 80;

/// A string in which nothing is taken for a template.
pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for (index, c) in text.char_indices() {
        let after = &text[index + c.len_utf8()..];
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '$' | '%' if after.starts_with('{') && !text[..index].ends_with(['$', '%']) => {
                out.extend([c, c])
            }
            // Doubling would be misread after another such sign, and an escape cannot be.
            '$' | '%' if after.trim_start_matches(['$', '%']).starts_with('{') => {
                out.push_str(&escaped(c))
            }
            _ if is_invisible(c) => out.push_str(&escaped(c)),
            _ => out.push(c),
        }
    }
    out + "\""
}

fn escaped(c: char) -> String {
    match u32::from(c) {
        code @ ..=0xffff => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

/// Control characters, and those that break a line or turn its direction unseen.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Whole lines of text as a heredoc, if one can hold them exactly and no editor would trim them.
fn heredoc(text: &str, depth: usize) -> Option<String> {
    let lines: Vec<_> = text.strip_suffix('\n')?.split('\n').collect();
    let is_safe = |line: &&str| {
        !line.contains(|c| is_invisible(c) && c != '\t')
            && !line.ends_with(char::is_whitespace)
            && line.trim() != "EOT"
            && !["$$", "%%", "$%", "%$"]
                .iter()
                .any(|signs| line.contains(signs))
    };
    // The indentation that all lines share is removed.
    let sets_margin = |line: &&str| {
        line.starts_with(|c: char| c.is_ascii_alphanumeric() || c.is_ascii_punctuation())
    };
    if lines.len() < 2 || !lines.iter().all(is_safe) || !lines.iter().any(sets_margin) {
        return None;
    }
    let indent = "  ".repeat(depth);
    let indented = lines.iter().map(|line| match line.is_empty() {
        true => "\n".to_owned(),
        false => format!("{indent}  {line}\n"),
    });
    let content = indented.collect::<String>();
    let content = content.replace("${", "$${").replace("%{", "%%{");
    Some(format!("<<-EOT\n{content}{indent}EOT"))
}

/// The lines inside a block, `depth` levels in.
pub fn body(members: &Members, depth: usize) -> String {
    let assigned = |(name, value): &(String, Sample)| {
        let lines = match value {
            Sample::Plain(Json::String(text)) => heredoc(text, depth),
            _ => None,
        };
        (key(name), lines.unwrap_or_else(|| expression(value, depth)))
    };
    assignments(members.iter().map(assigned).collect(), depth)
}

/// Neighbours that each take one line have their `=` in one column. To `fmt`, a heredoc is one line.
pub fn assignments(members: Vec<(String, String)>, depth: usize) -> String {
    let is_line = |value: &str| !value.contains('\n') || value.starts_with("<<");
    let mut text = String::new();
    for group in members.chunk_by(|a, b| is_line(&a.1) && is_line(&b.1)) {
        let widths = group.iter().map(|(name, _)| name.chars().count());
        let width = widths.max().unwrap_or(0);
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
        Sample::Expression(text) => text.clone(),
        Sample::Encoded(inner) => format!("jsonencode({})", expression(inner, depth)),
        Sample::Object(members) if members.is_empty() => "{}".into(),
        Sample::Object(members) => format!("{{\n{}{indent}}}", body(members, depth + 1)),
        Sample::List(items) => {
            let items: Vec<_> = items
                .iter()
                .map(|item| expression(item, depth + 1))
                .collect();
            let length: usize = items.iter().map(|item| item.len() + 2).sum();
            let is_long = items.len() > 1 && length > LONGEST_LIST;
            match is_long || items.iter().any(|item| item.contains('\n')) {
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

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `fmt` aligns keys by their graphemes, so a character that may be only a part of one is escaped.
fn key(name: &str) -> String {
    if is_identifier(name) && name != "for" {
        return name.to_owned();
    }
    let spelled = |c: char| match c {
        // Latin, Greek, Cyrillic, kana, Han and Hangul.
        ..'\u{300}' | 'Ͱ'..='ҁ' | 'ぁ'..='ゖ' | 'ァ'..='ヿ' | '一'..='鿿' | '가'..='힣' => {
            c.to_string()
        }
        _ => escaped(c),
    };
    quoted(name).chars().map(spelled).collect()
}
