//! Decisions as lines of `tfsmith.yaml`, each with its recorded origin as a comment.

use std::fmt::Write;

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::base::problem::position;
use crate::resolve::resolver::decision::{Decision, Origin, Record};
use crate::resolve::resolver::paths::spelled;

/// The column at which comments start.
const COMMENTS: usize = 56;

#[derive(Default)]
pub struct Lines(pub String);

impl Lines {
    pub fn line(&mut self, depth: usize, text: &str, comment: &str) {
        let text = format!("{}{text}", "  ".repeat(depth));
        _ = match comment {
            "" => writeln!(self.0, "{text}"),
            _ => writeln!(
                self.0,
                "{text:COMMENTS$}  # {}",
                comment.replace(char::is_control, " ")
            ),
        };
    }

    /// A thing's section. Without `is_detailed`, it lacks parameters and attributes.
    pub fn record(&mut self, depth: usize, record: &Record, is_detailed: bool) {
        let heading = format!("{}:", scalar(&record.name));
        self.line(depth, &heading, &origin(&record.named, None));
        let (own, of_attributes): (Vec<_>, Vec<_>) = record
            .decisions
            .iter()
            .partition(|decision| decision.attribute.is_empty());
        let is_shown = |decision: &&Decision| is_detailed || decision.key[0] != "parameters";
        self.decisions(depth + 1, own.into_iter().filter(is_shown));
        let mut by_path = IndexMap::<_, Vec<_>>::new();
        for decision in of_attributes.into_iter().filter(|_| is_detailed) {
            by_path
                .entry(&decision.attribute)
                .or_default()
                .push(decision);
        }
        for (index, (path, decisions)) in by_path.into_iter().enumerate() {
            if index == 0 {
                self.line(depth + 1, "attributes:", "");
            }
            self.line(depth + 2, &format!("{}:", scalar(&spelled(path))), "");
            self.decisions(depth + 3, decisions.into_iter());
        }
    }

    pub fn decisions<'a>(&mut self, depth: usize, decisions: impl Iterator<Item = &'a Decision>) {
        let mut by_key = IndexMap::<_, Vec<_>>::new();
        for decision in decisions {
            by_key.entry(&decision.key[0]).or_default().push(decision);
        }
        for (key, entries) in by_key {
            let is_map = entries[0].key.len() > 1;
            if is_map {
                let has_lines = entries.iter().any(|decision| decision.is_line);
                self.line(
                    depth,
                    &format!("{}{key}:", if has_lines { "" } else { "# " }),
                    "",
                );
            }
            for decision in entries {
                let name = scalar(decision.key.last().unwrap_or(key));
                let mark = if decision.is_line { "" } else { "# " };
                let text = format!("{mark}{name}: {}", value(&decision.value));
                let comment = origin(&decision.origin, decision.place.as_deref());
                self.line(depth + usize::from(is_map), &text, &comment);
            }
        }
    }
}

fn origin(origin: &Origin, place: Option<&str>) -> String {
    match origin {
        Origin::Configured(steps) => format!("configured, at {}", steps.join(".")),
        Origin::Published => "published, in tfsmith.lock".into(),
        Origin::Observed(evidence) => format!("observed: {evidence}"),
        Origin::Documented(ground) => {
            let at = place.map(|place| format!(" at {}", position(place)));
            let by = origin.keyword().map(|keyword| format!(" by `{keyword}`"));
            let (by, at) = (by.unwrap_or_default(), at.unwrap_or_default());
            format!("documented{by}{at} ({}): {}", ground.rule, ground.says)
        }
        Origin::Guessed(ground) => format!("guessed ({}): {}", ground.rule, ground.says),
        Origin::Unfound => "no rule finds anything else".into(),
    }
}

/// JSON is YAML too, so only plain text needs a form of its own.
pub fn value(json: &Json) -> String {
    json.as_str().map_or_else(|| quoted(json), scalar)
}

/// Text, without quotes where YAML could take it for nothing else.
pub fn scalar(text: &str) -> String {
    const WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-./{} ".contains(c))
        && !WORDS.contains(&&*text.to_lowercase());
    match is_plain {
        true => text.to_owned(),
        false => quoted(&Json::from(text)),
    }
}

/// JSON leaves some characters bare that YAML allows only as escapes.
fn quoted(json: &Json) -> String {
    let escape = |c: char| match c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
    {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    json.to_string().chars().map(escape).collect()
}
