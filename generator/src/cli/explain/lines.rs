//! Decisions as lines of `tfsmith.yaml`, each with its recorded origin as a comment.

use std::fmt::Write;

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::base::problem::position;
use crate::base::text::wrap::wrap;
use crate::resolve::resolver::decision::{Decision, Origin, Record};
use crate::resolve::resolver::paths::spelled;

/// The width of text that is for reading.
pub const WIDTH: usize = 100;
/// The column at which comments start.
const COMMENTS: usize = 42;
/// A comment goes below its line if less room than this is left beside it.
const NARROWEST_COMMENT: usize = 32;

#[derive(Default)]
pub struct Lines {
    pub text: String,
    /// Long values and comments take several lines.
    is_wrapped: bool,
}

impl Lines {
    pub fn wrapped() -> Self {
        Self {
            text: String::new(),
            is_wrapped: true,
        }
    }

    pub fn line(&mut self, depth: usize, text: &str, comment: &str) {
        let mut start = format!("{}{text}", "  ".repeat(depth));
        if comment.is_empty() {
            _ = writeln!(self.text, "{start}");
            return;
        }
        let comment = comment.replace(char::is_control, " ");
        let mut column = COMMENTS.max(start.chars().count() + 2);
        if !self.is_wrapped {
            _ = writeln!(self.text, "{start:column$}# {comment}");
            return;
        }
        if column + NARROWEST_COMMENT > WIDTH {
            _ = writeln!(self.text, "{}", std::mem::take(&mut start));
            column = COMMENTS;
        }
        for part in wrap(&comment, WIDTH - column - "# ".len()) {
            _ = writeln!(self.text, "{:column$}# {part}", std::mem::take(&mut start));
        }
    }

    /// `head` is a key with its colon, or the dash of a list's item. `mark` goes before each line.
    fn entry(&mut self, depth: usize, mark: &str, head: &str, json: &Json, comment: &str) {
        let text = format!("{mark}{head} {}", value(json));
        let is_long = self.is_wrapped && 2 * depth + text.chars().count() > WIDTH;
        let parts: Vec<_> = match json {
            Json::Array(items) if is_long => items.iter().map(|item| ("-".into(), item)).collect(),
            Json::Object(entries) if is_long => {
                let entries = entries.iter();
                entries
                    .map(|(key, inner)| (scalar(key) + ":", inner))
                    .collect()
            }
            _ => Vec::new(),
        };
        if parts.is_empty() {
            return self.line(depth, &text, comment);
        }
        let start = self.text.len();
        self.line(depth, &format!("{mark}{head}"), comment);
        let end = self.text.len();
        for (head, inner) in parts {
            self.entry(depth + 1, mark, &head, inner, "");
        }
        // An item's first key goes on the line of its dash.
        if head == "-" && mark.is_empty() {
            self.text.replace_range(end - 1..end + (end - start), " ");
        }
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
                let comment = origin(&decision.origin, decision.place.as_deref());
                let depth = depth + usize::from(is_map);
                self.entry(depth, mark, &format!("{name}:"), &decision.value, &comment);
            }
        }
    }
}

pub fn origin(origin: &Origin, place: Option<&str>) -> String {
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
        Origin::Unfound => "the default, since no rule applies".into(),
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
