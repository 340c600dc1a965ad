//! Turns the markup of documentation sites into plain Markdown, which registries and editors show.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser};

const NOTICES: [&str; 8] = [
    "Note",
    "Tip",
    "Info",
    "Important",
    "Warning",
    "Caution",
    "Danger",
    "Attention",
];

/// Formatting tags and notices become Markdown. Other tags stay, since `<host>` is usually a placeholder.
pub fn plain(text: &str) -> Cow<'_, str> {
    let text = match text.contains('<') {
        true => Cow::Owned(without_tags(text)),
        false => Cow::Borrowed(text),
    };
    match text.lines().any(|line| notice(line).is_some()) {
        true => without_notices(&text).into(),
        false => text,
    }
}

fn without_tags(text: &str) -> String {
    let (mut out, mut done, mut link) = (String::new(), 0, None);
    // The parser leaves out what is in code.
    for (event, span) in Parser::new(text).into_offset_iter() {
        if !matches!(event, Event::Html(_) | Event::InlineHtml(_)) || span.start < done {
            continue;
        }
        out += &text[done..span.start];
        done = span.end;
        // Without the tags around it, an indented line would be code.
        for piece in text[span]
            .trim_start_matches([' ', '\t'])
            .split_inclusive('>')
        {
            let (before, tag) = piece.split_at(piece.rfind('<').unwrap_or(piece.len()));
            out += before;
            match markdown_for(tag, &mut link) {
                // Several breaks must not end the paragraph, which is all that a summary keeps.
                Some(new) if new.starts_with('\n') => out = out.trim_end().to_owned() + &new,
                Some(new) => out += &new,
                None => out += tag,
            }
        }
    }
    out + &text[done..]
}

/// `link` holds the target of an `<a>` until its end.
fn markdown_for(tag: &str, link: &mut Option<String>) -> Option<String> {
    let inside = tag.strip_prefix('<')?.strip_suffix('>')?;
    let is_end = inside.starts_with('/');
    let name = inside
        .trim_start_matches('/')
        .split([' ', '/', '\n'])
        .next()?;
    Some(match (&*name.to_ascii_lowercase(), is_end) {
        ("br", _) | ("ul" | "ol", false) => "\n".into(),
        ("p" | "div", _) | ("ul" | "ol", true) => "\n\n".into(),
        ("li", false) => "\n- ".into(),
        ("code" | "tt" | "kbd", _) => "`".into(),
        ("b" | "strong" | "i" | "em" | "u" | "span" | "small" | "li", _) => String::new(),
        ("a", false) => {
            let (_, target) = inside.split_once("href=")?;
            *link = Some(
                target
                    .split(['"', '\'', ' '])
                    .find(|part| !part.is_empty())?
                    .to_owned(),
            );
            "[".into()
        }
        ("a", true) => format!("]({})", link.take()?),
        _ => return None,
    })
}

/// A notice becomes a sentence of the paragraph before it, or if it comes first, of the one after it.
fn without_notices(text: &str) -> String {
    let (mut out, mut is_code, mut is_leading) = (String::new(), false, false);
    for line in text.lines() {
        is_code ^= line.trim_start().starts_with("```");
        match notice(line) {
            _ if is_code => out += line,
            Some((kind, rest)) => {
                is_leading = out.trim().is_empty();
                out = format!("{}\n**{kind}:** {rest}", out.trim_end());
            }
            None if line.trim() == ":::" => continue,
            None if line.trim().is_empty() && out.trim_end().ends_with(":**") => continue,
            None if line.trim().is_empty() && std::mem::take(&mut is_leading) => continue,
            None => {
                out += line
                    .strip_prefix("> ")
                    .unwrap_or(if line == ">" { "" } else { line })
            }
        }
        out.push('\n');
    }
    out
}

/// The kind of notice that a line opens, and the rest of the line: `> [!NOTE]`, `:::note` or `!!! note`.
fn notice(line: &str) -> Option<(&'static str, &str)> {
    let line = line.trim_start_matches(['>', ' ']);
    let rest = ["[!", ":::", "!!!"]
        .iter()
        .find_map(|mark| line.strip_prefix(mark))?
        .trim_start();
    let (word, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
    let kind = NOTICES
        .iter()
        .find(|kind| kind.eq_ignore_ascii_case(word))?;
    Some((kind, rest.trim_start_matches([']', ' '])))
}

#[cfg(test)]
mod tests {
    use crate::openapi::normalise::summary;

    #[test]
    fn formatting_tags_and_notices_become_markdown() {
        for (description, expected) in [
            (
                "Ids. <br><br/>Needs <b>a</b> <code>b</code>.",
                "Ids. Needs a `b`.",
            ),
            (
                "<p>One of:</p>\n<ul>\n     <li>a</li><li>b</li></ul>",
                "One of:\n\n- a\n- b",
            ),
            (
                "See <a href=\"https://a.test\">this</a>.",
                "See [this](https://a.test).",
            ),
            ("As `<br>` or <host>:<port>.", "As `<br>` or <host>:<port>."),
            (
                "> [!NOTE]\n> In beta.\n\nA list.\n\nMore.",
                "**Note:** In beta. A list.",
            ),
            (
                "A.\n\n:::warning\n\nSlow.\n:::\n\nMore.",
                "A. **Warning:** Slow.",
            ),
            ("!!! tip\n    Use it.", "**Tip:** Use it."),
            ("> 0 is none.", "> 0 is none."),
        ] {
            assert_eq!(summary(description), expected);
        }
    }
}
