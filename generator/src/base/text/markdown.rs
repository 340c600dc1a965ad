//! Text from a document as Markdown that shows it and does nothing else.

/// One line. What is between backticks stays code, and so does any other word that could be markup,
/// a link or a mention, since GitHub acts on those even when they are escaped.
pub fn line(text: &str) -> String {
    let text = text.replace(|c: char| c.is_whitespace() || c.is_control(), " ");
    let mut line = String::new();
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 1 {
            push_code(&mut line, part);
            continue;
        }
        for (position, word) in part.split(' ').enumerate() {
            line.extend((position > 0).then_some(' '));
            let letters = word.trim_matches([',', '.', ';', ':', '(', ')']);
            match letters
                .chars()
                .all(|c| c.is_alphanumeric() || "'-".contains(c))
            {
                true => line.push_str(word),
                false => push_code(&mut line, word),
            }
        }
    }
    line
}

fn push_code(line: &mut String, code: &str) {
    if code.is_empty() {
        return;
    }
    // Two backticks in a row would not close the span before.
    line.extend(line.ends_with('`').then_some(' '));
    line.extend(["`", code, "`"]);
}

/// A code block that nothing in `lines` can close.
pub fn block(language: &str, lines: &str) -> String {
    let fence = fence(lines);
    format!("{fence}{language}\n{lines}{fence}\n")
}

/// Backticks that nothing in `code` can close.
pub fn fence(code: &str) -> String {
    "`".repeat(longest_run(code).max(2) + 1)
}

/// Of backticks.
pub fn longest_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_inside_code() {
        for (text, expected) in [
            (
                "`a`: must be one of `b`, `c`",
                "`a`: must be one of `b`, `c`",
            ),
            ("is `a`@all <b>x` now", "is `a` `@all` `<b>x` ` now`"),
            (
                "is\n## [a](https://a.test)",
                "is `##` `[a](https://a.test)`",
            ),
            ("a\\`b`` www.a.test", "`a\\` `b` ` www.a.test`"),
        ] {
            assert_eq!(line(text), expected);
        }
        assert_eq!(block("yaml", "```\n"), "````yaml\n```\n````\n");
    }
}
