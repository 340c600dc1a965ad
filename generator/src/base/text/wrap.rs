//! Breaks text into lines for a terminal.

/// Lines of at most `width` characters. A word, or code between backticks, is never broken, since a
/// reader may copy it.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut is_code = false;
    let words = text.split(|c| {
        is_code ^= c == '`';
        c == ' ' && !is_code
    });
    let mut lines: Vec<String> = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A paragraph whose first line is indented by `indent`, and whose other lines by two spaces more.
pub fn hanging(text: &str, indent: usize, width: usize) -> String {
    let margin = " ".repeat(indent);
    let lines = wrap(text, width - indent - 2);
    format!("{margin}{}\n", lines.join(&format!("\n{margin}  ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_never_inside_code() {
        assert_eq!(wrap("één two three", 7), ["één two", "three"]);
        assert_eq!(
            wrap("add `a: { b: c }`, or not", 7),
            ["add", "`a: { b: c }`,", "or not"]
        );
        assert_eq!(hanging("one two", 2, 8), "  one\n    two\n");
    }
}
