//! YAML reads an unquoted `1.10`, `0x1F` or `True` as a value and forgets how it was spelled. This
//! puts the spelling back.

use serde_json::{Number, Value as Json};

/// The keywords that hold values of their schema's type.
const VALUES: [&str; 6] = [
    "enum",
    "const",
    "default",
    "example",
    "examples",
    "x-example",
];

/// Whether some scalar may not read back as it was written. Most documents have none, and are
/// spared a second parse.
pub fn may_be_lost(yaml: &str) -> bool {
    yaml.split(['\n', ':', ',', '[', ']', '{', '}'])
        .any(|piece| {
            let mut words = piece.split_ascii_whitespace();
            let first = words.find(|word| *word != "-" && !word.starts_with(['&', '!']));
            first.is_some_and(is_unusual) && words.next().is_none_or(|next| next.starts_with('#'))
        })
}

fn is_unusual(word: &str) -> bool {
    let unsigned = word.trim_start_matches(['-', '+']);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return ["True", "TRUE", "False", "FALSE", "Null", "NULL"].contains(&word);
    }
    if unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        // Past 128 bits, an integer is read as a float.
        return word.starts_with('+') || word == "-0" || unsigned.len() > 38;
    }
    match word.parse().ok().and_then(Number::from_f64) {
        Some(number) => number.as_str() != word,
        None => ["0x", "0o", "0b"]
            .iter()
            .any(|base| unsigned.starts_with(base)),
    }
}

/// `written` is the same tree with each scalar as its text. A number keeps its spelling if JSON
/// allows that, and the values of a schema of text become text.
pub fn restore(node: &mut Json, written: &Json) {
    visit(node, written, false);
}

fn visit(node: &mut Json, written: &Json, wants_text: bool) {
    let is_text = describes_text(node);
    let is_nullable = node["nullable"] == true || node["type"].is_array();
    match (node, written) {
        (Json::Object(entries), Json::Object(written)) => {
            for ((key, entry), written) in entries.iter_mut().zip(written.values()) {
                if is_text && !is_nullable && key == "enum" {
                    restore_nulls(entry, written);
                }
                let holds_values = is_text && VALUES.contains(&key.as_str());
                visit(entry, written, wants_text || holds_values);
            }
        }
        (Json::Array(items), Json::Array(written)) => {
            for (item, written) in items.iter_mut().zip(written) {
                visit(item, written, wants_text);
            }
        }
        (node @ (Json::Number(_) | Json::Bool(_)), _) if wants_text => node.clone_from(written),
        (Json::Number(number), Json::String(text)) => {
            if let Some(spelled) = text.parse().ok().filter(|n: &Number| n.as_str() == text) {
                *number = spelled;
            }
        }
        _ => {}
    }
}

/// Among `[NULL, NOT_NULL]`, the first is a word too.
fn restore_nulls(choices: &mut Json, written: &Json) {
    for (index, choice) in choices.as_array_mut().into_iter().flatten().enumerate() {
        if written[index] == "NULL" || written[index] == "Null" {
            choice.clone_from(&written[index]);
        }
    }
}

/// Whether a schema or a parameter is of text, or of lists of it.
fn describes_text(node: &Json) -> bool {
    let is_text = match &node["type"] {
        Json::Array(types) => {
            let mut others = types
                .iter()
                .filter(|name| *name != "null" && !name.is_null());
            others.next().is_some_and(|name| name == "string") && others.next().is_none()
        }
        name => name == "string",
    };
    is_text
        || ["schema", "items"]
            .iter()
            .filter_map(|key| node.get(key))
            .any(describes_text)
}
