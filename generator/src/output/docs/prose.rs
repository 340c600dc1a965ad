//! A description as Markdown that is safe to publish.
//!
//! It is parsed and written anew, so nothing gets through but text, emphasis, links, lists and
//! code. Raw HTML and links that would run a script become text, and an image becomes a link.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TextMergeWithOffset};

use crate::base::text::markdown::{fence, longest_run};

/// What is nested deeper is shown as its source.
const DEEPEST: usize = 16;

pub struct Prose {
    pub markdown: String,
    /// Whether a sentence may follow on the same line.
    pub is_one_paragraph: bool,
    /// Whether it may follow other text on the same line.
    pub starts_with_paragraph: bool,
}

pub fn prose(description: &str) -> Prose {
    let events = TextMergeWithOffset::new(Parser::new(description).into_offset_iter());
    let mut events = events.map(|(event, span)| (event, &description[span]));
    let blocks = blocks(&mut events, 0);
    let starts_with_paragraph = blocks.first().is_none_or(|block| block.is_paragraph);
    Prose {
        is_one_paragraph: starts_with_paragraph && blocks.len() <= 1,
        starts_with_paragraph,
        markdown: joined(&blocks, "\n\n"),
    }
}

/// Each event comes with its source.
type Events<'a, 't> = dyn Iterator<Item = (Event<'t>, &'t str)> + 'a;

struct Block {
    text: String,
    is_paragraph: bool,
}

/// Writes the events up to the end of the element that they are in.
fn blocks(events: &mut Events, depth: usize) -> Vec<Block> {
    let (mut all, mut line) = (Vec::new(), String::new());
    let end_paragraph = |line: &mut String, all: &mut Vec<Block>| {
        let text = paragraph(&std::mem::take(line));
        all.extend((!text.is_empty()).then_some(Block {
            text,
            is_paragraph: true,
        }));
    };
    while let Some((event, source)) = events.next() {
        let block = match event {
            Event::End(_) => break,
            Event::Start(Tag::List(first)) if depth < DEEPEST => list(events, first, depth),
            Event::Start(Tag::CodeBlock(kind)) => fenced(events, &kind),
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::BlockQuote(_))
                if depth < DEEPEST =>
            {
                end_paragraph(&mut line, &mut all);
                all.extend(blocks(events, depth + 1));
                continue;
            }
            other => {
                inline(other, source, events, depth, &mut line);
                continue;
            }
        };
        end_paragraph(&mut line, &mut all);
        all.push(Block {
            text: block,
            is_paragraph: false,
        });
    }
    end_paragraph(&mut line, &mut all);
    all
}

fn joined(blocks: &[Block], separator: &str) -> String {
    let texts: Vec<_> = blocks.iter().map(|block| &*block.text).collect();
    texts.join(separator)
}

/// Keeps the start of a line from being read as the start of a block.
fn paragraph(line: &str) -> String {
    let line = line.trim();
    let (number, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let starts_block = match number {
        "" => rest.starts_with(['#', '-', '+', '=']),
        _ => rest.starts_with(". ") || rest.starts_with(") "),
    };
    format!("{number}{}{rest}", if starts_block { "\\" } else { "" })
}

fn list(events: &mut Events, first: Option<u64>, depth: usize) -> String {
    let mut items = Vec::new();
    while let Some((Event::Start(Tag::Item), _)) = events.next() {
        let marker = match first {
            Some(first) => format!("{}. ", first + items.len() as u64),
            None => "- ".to_owned(),
        };
        let blocks = blocks(events, depth + 1);
        let is_tight = matches!(&blocks[..], [_, inner] if inner.text.starts_with("- "));
        let text = joined(&blocks, if is_tight { "\n" } else { "\n\n" });
        items.push(format!("{marker}{}", hanging(&text, marker.len())));
    }
    items.join("\n")
}

/// Indents every line but the first, to keep them inside an item of a list.
pub fn hanging(text: &str, width: usize) -> String {
    let lines = text.lines().enumerate().map(|(index, line)| {
        let width = if index == 0 || line.is_empty() {
            0
        } else {
            width
        };
        format!("{:width$}{line}", "")
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn fenced(events: &mut Events, kind: &CodeBlockKind) -> String {
    let mut code = String::new();
    while let Some((Event::Text(text), _)) = events.next() {
        code.push_str(&text.replace(|c: char| c.is_control() && c != '\n', " "));
    }
    let language = match kind {
        CodeBlockKind::Fenced(word) if word.chars().all(|c| c.is_ascii_alphanumeric()) => word,
        _ => "",
    };
    let fence = fence(&code);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

fn inline(event: Event, source: &str, events: &mut Events, depth: usize, line: &mut String) {
    match event {
        Event::Text(plain) => line.push_str(&text_with_urls(&plain)),
        Event::Code(plain) => line.push_str(&code(&plain)),
        Event::SoftBreak | Event::HardBreak => line.push(' '),
        Event::Start(Tag::Emphasis) if depth < DEEPEST => {
            line.push_str(&format!("*{}*", content(events, depth)));
        }
        Event::Start(Tag::Strong) if depth < DEEPEST => {
            line.push_str(&format!("**{}**", content(events, depth)));
        }
        Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            },
        ) if depth < DEEPEST && is_safe(&dest_url) => {
            // It would make an image of the link.
            if line.ends_with('!') {
                line.insert(line.len() - 1, '\\');
            }
            let (label, target) = (content(events, depth), destination(&dest_url));
            line.push_str(&match link_type {
                LinkType::Autolink | LinkType::Email => source.to_owned(),
                _ => format!("[{label}]({target})"),
            });
        }
        Event::Start(_) => {
            skip_element(events);
            line.push_str(&text(source));
        }
        _ => line.push_str(&text(source)),
    }
}

fn content(events: &mut Events, depth: usize) -> String {
    let mut line = String::new();
    while let Some((event, source)) = events.next() {
        if matches!(event, Event::End(_)) {
            break;
        }
        inline(event, source, events, depth + 1, &mut line);
    }
    line
}

fn skip_element(events: &mut Events) {
    let mut open = 1;
    for (event, _) in events {
        match event {
            Event::Start(_) => open += 1,
            Event::End(_) if open == 1 => return,
            Event::End(_) => open -= 1,
            _ => {}
        }
    }
}

/// A link to the web, to an email address, or with no scheme.
fn is_safe(url: &str) -> bool {
    let start = url.split(['/', '?', '#']).next().unwrap_or_default();
    start.split_once(':').is_none_or(|(scheme, _)| {
        ["http", "https", "mailto"].contains(&&*scheme.to_ascii_lowercase())
    })
}

fn destination(url: &str) -> String {
    let mut written = String::new();
    for c in url.chars() {
        match c {
            // It could be read as the start of an entity, such as that of a colon.
            '&' if url.contains(';') => written.push_str("&amp;"),
            ' ' | '<' | '>' | '(' | ')' | '\\' | '"' | '`' | '{' | '}' | '\0'..='\x1f' | '\x7f' => {
                written.push_str(&format!("%{:02X}", u32::from(c)));
            }
            _ => written.push(c),
        }
    }
    written
}

/// Renderers make a link of a bare URL, which an escape inside it would break.
fn text_with_urls(plain: &str) -> String {
    let words = plain.split(' ').map(|word| {
        let url = word.trim_end_matches(['.', ',', ';', ':', ')']);
        let is_url = url.starts_with("https://") || url.starts_with("http://");
        if is_url && text(url) != url && destination(url) == url {
            format!("<{url}>{}", &word[url.len()..])
        } else {
            text(word)
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Text that shows as it is, on one line.
pub fn text(plain: &str) -> String {
    let mut out = String::with_capacity(plain.len());
    for (index, c) in plain.char_indices() {
        let is_inside_word = || {
            plain[..index].ends_with(char::is_alphanumeric)
                && plain[index + 1..].starts_with(char::is_alphanumeric)
        };
        match c {
            _ if c.is_control() => out.push(' '),
            '_' if is_inside_word() => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '{' => {
                out.extend(['\\', c])
            }
            _ => out.push(c),
        }
    }
    out
}

pub fn code(plain: &str) -> String {
    let plain = plain.replace(char::is_control, " ");
    match longest_run(&plain) {
        0 if !plain.is_empty() => format!("`{plain}`"),
        run => format!("{0} {plain} {0}", "`".repeat(run + 1)),
    }
}

/// A heading for the registry's menu, which shows it as it is.
pub fn label(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_lists_code_and_emphasis_are_kept() {
        for description in [
            "See [the *guide*](https://example.com/a_b?c=1&d=2) and <https://example.com>.",
            "Write to [us](mailto:a@example.com), or **read** [this](../guide.md#top).",
            "One of:\n\n- `a`: first\n  - inner\n- `` b`c ``",
            "1. first\n2. second\n\n```json\n{\"a\": \"<b>\"}\n```",
        ] {
            assert_eq!(prose(description).markdown, description);
        }
    }

    #[test]
    fn all_else_becomes_text() {
        for (description, expected) in [
            ("a <b>c</b>", r"a \<b\>c\</b\>"),
            (
                "<script>\nrun()\n</script>",
                r"\<script\> run() \</script\>",
            ),
            ("[a](javascript:run())", r"\[a\](javascript:run())"),
            (
                "[a](JAVA&#9;script&#58;b)",
                r"\[a\](JAVA\&#9;script\&#58;b)",
            ),
            ("[a](javascript&amp;#58;b)", "[a](javascript&amp;#58;b)"),
            ("<data:text/html,a>", r"\<data:text/html,a\>"),
            (
                "![a](https://example.com/a.png)",
                "[a](https://example.com/a.png)",
            ),
            ("# Title\n\\# a {{ b }}", "Title\n\n\\# a \\{\\{ b }}"),
            (
                "At https://example.com/?a&b.",
                "At <https://example.com/?a&b>.",
            ),
        ] {
            assert_eq!(prose(description).markdown, expected);
        }
    }

    #[test]
    fn no_description_yields_html_an_image_or_a_script_link() {
        let pieces = [
            "<a>",
            "<",
            "[",
            "]",
            "](",
            ")",
            "!",
            "`",
            "``",
            "```",
            "~~~",
            "\n",
            "\n\n",
            "- ",
            "1. ",
            "> ",
            "    ",
            "\t",
            "*",
            "_",
            "\\",
            "js:a",
            "&#58;",
            "&lt;",
            "https://a",
            "a",
            " ",
            "]: ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let description: String = (0..10).filter_map(|_| random.choice(pieces)).collect();
            let markdown = prose(&description).markdown;
            let is_harmless = Parser::new(&markdown).all(|event| match event {
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => false,
                Event::Start(Tag::Link { dest_url, .. }) => is_safe(&dest_url),
                _ => true,
            });
            assert!(is_harmless, "{description:?} gave {markdown:?}");
        }
    }
}
