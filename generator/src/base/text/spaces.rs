//! Finds characters that look like a space and are none to a parser, as in text pasted from a web page.

use super::Text;
use crate::base::problem::Problem;

impl Text {
    /// The first tab or unusual space that indents this line, or that follows its key or its dash.
    /// `number` counts from 1.
    pub fn false_space(&self, number: usize, line: &str, allows_tabs: bool) -> Option<Problem> {
        let indentation = line.len() - line.trim_start().len();
        let mut characters = line.char_indices().enumerate();
        let (column, name) = characters.find_map(|(column, (at, character))| {
            let is_indentation = at < indentation;
            let is_syntax = is_indentation || line[..at].ends_with([':', '-', ',']);
            let name = match character {
                '\t' if is_indentation && !allows_tabs => "a tab".to_owned(),
                _ if character.is_ascii() || !character.is_whitespace() || !is_syntax => {
                    return None;
                }
                '\u{a0}' => "a no-break space (U+00A0)".to_owned(),
                _ => format!("the space character U+{:04X}", u32::from(character)),
            };
            Some((column + 1, name))
        })?;
        Some(Problem::new(
            format!("{}:{number}:{column}", self.location),
            format!("has {name} where only ordinary spaces are allowed"),
            "replace the character with ordinary spaces, here and on other lines",
        ))
    }
}
