//! The part of a description that is worth a place in a schema.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::base::memo::Memo;

const LONGEST_PARAGRAPH: usize = 600;
const LONGEST_BLOCKS: usize = 2_000;

/// A description's first paragraph on one line, with the lists and code that it leads into and the
/// links that these name. It is Markdown of a bounded length, with no control characters but `\n`.
pub fn summary(text: &str) -> String {
    thread_local!(static KNOWN: Memo<String> = Memo::new(summarise));
    KNOWN.with(|known| known.get(text))
}

fn summarise(text: &str) -> String {
    let text = super::markup::plain(text);
    let text = text.trim();
    let first = text.split("\n\n").next().unwrap_or_default();
    if !text.lines().any(may_start_block) {
        return one_line(first);
    }
    let parser = Parser::new(text);
    let mut links: Vec<_> = parser
        .reference_definitions()
        .iter()
        .map(|(label, link)| (link.span.clone(), format!("[{}]", label.to_lowercase())))
        .collect();
    links.sort_by_key(|(span, _)| span.start);
    let mut summary = match blocks(text, first.len(), parser) {
        Some(span) => {
            let lead = one_line(&text[..span.start.min(first.len())]);
            format!(
                "{lead}\n\n{}",
                lines(&text[span.start.min(first.len())..span.end])
            )
        }
        None => one_line(first),
    };
    let lower = summary.to_lowercase();
    for (span, _) in links.into_iter().filter(|(_, label)| lower.contains(label)) {
        summary = format!("{summary}\n\n{}", one_line(&text[span]));
    }
    summary.trim().to_owned()
}

/// Most descriptions have no such line, and need no parsing.
fn may_start_block(line: &str) -> bool {
    let start = line.trim_start();
    let after_number = start.trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ ", "```", "~~~"]
        .iter()
        .any(|mark| start.starts_with(mark))
        || after_number.starts_with(['.', ')'])
        || start.starts_with('[') && start.contains("]:")
        || line.starts_with("    ")
}

/// The lists and code blocks in or straight after the first `lead` bytes. A paragraph between them
/// that ends in a colon does not part them.
fn blocks(text: &str, lead: usize, parser: Parser) -> Option<Range<usize>> {
    let (mut found, mut end_of_block) = (None::<Range<usize>>, 0);
    for (event, span) in parser.into_offset_iter() {
        if span.start < end_of_block || matches!(event, Event::End(_)) {
            continue;
        }
        end_of_block = span.end;
        match event {
            Event::Start(Tag::List(_) | Tag::CodeBlock(_)) => {
                let line_start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
                found.get_or_insert(line_start..0).end = span.end;
            }
            _ if span.start < lead || text[span].trim_end().ends_with(':') => {}
            _ => break,
        }
    }
    found
}

fn one_line(paragraph: &str) -> String {
    let words = paragraph
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    let mut text = String::with_capacity(paragraph.len().min(LONGEST_PARAGRAPH) + 1);
    for word in words {
        if text.len() + word.len() > LONGEST_PARAGRAPH {
            if word.len() > LONGEST_PARAGRAPH {
                text.extend(word.chars().take(LONGEST_PARAGRAPH / 3));
            }
            text.push('…');
            break;
        }
        text.push_str(word);
        text.push(' ');
    }
    text.trim_end().to_owned()
}

fn lines(blocks: &str) -> String {
    let mut text = String::new();
    for line in blocks.trim_start_matches('\n').lines() {
        if text.len() + line.len() > LONGEST_BLOCKS {
            text.push('…');
            break;
        }
        let line = line.replace('\t', "    ").replace(char::is_control, " ");
        text.push_str(line.trim_end());
        text.push('\n');
    }
    text.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn lists_code_and_links_stay_with_the_first_paragraph() {
        for (description, expected) in [
            ("One\ntwo.\n\nThree.", "One two."),
            ("One\nof:\n* a\n  * b\n\nMore.", "One of:\n\n* a\n  * b"),
            ("A.\n\nModes:\n\n1. b\n\nC.\n\n- d", "A.\n\nModes:\n\n1. b"),
            (
                "As in\n\n```sh\na\n\nb\n```\n\nC.",
                "As in\n\n```sh\na\n\nb\n```",
            ),
            ("A.\n\nB.\n\n- c", "A."),
            ("- a\n- b\u{7}", "- a\n- b"),
            (
                "See [a][1].\n\nB.\n\n[1]: /a\n[2]: /b",
                "See [a][1].\n\n[1]: /a",
            ),
        ] {
            assert_eq!(summary(description), expected);
        }
        assert!(summary(&"- a\n".repeat(10_000)).len() < 2_100);
    }
}
