//! Parses JSON or YAML into a tree, and explains why a text cannot be parsed.

use std::fmt;

use serde::de::DeserializeSeed;
use serde_json::Value as Json;

use super::tree::{LARGEST_TREE, Node, State, TOO_LARGE};
use super::{Text, spelling};
use crate::base::problem::{self, Problem};

/// Both parsers stop at this depth.
const DEEPEST: usize = 128;

pub struct Parsed {
    pub tree: Json,
    /// The same tree with each scalar as the text that was written, if `tree` may not show that.
    pub written: Option<Json>,
}

impl Text {
    /// The tree in this JSON or YAML.
    pub fn parse(&self, warnings: &mut Vec<Problem>) -> Result<Json, Problem> {
        Ok(parse(self, warnings)?.tree)
    }

    /// Also returns each scalar as it was written, so that an unquoted `1.10` can be read as a string.
    pub fn parse_with_spelling(&self, warnings: &mut Vec<Problem>) -> Result<Parsed, Problem> {
        parse(self, warnings)
    }
}

fn parse(text: &Text, warnings: &mut Vec<Problem>) -> Result<Parsed, Problem> {
    problem::remember(&text.location.to_string(), &text.content);
    let content = text.content.trim_start();
    if content.is_empty() {
        return Err(Problem::new(
            &text.location,
            "is empty",
            "check that the download or export finished",
        ));
    }
    if content.starts_with('<') {
        let message = "is an HTML or XML page, not JSON or YAML";
        return Err(Problem::new(
            &text.location,
            message,
            "it may be a login page or a documentation viewer; save the raw document instead",
        ));
    }
    let (parsed, duplicates) = if content.starts_with(['{', '[']) {
        // YAML's flow style looks like JSON, and also allows trailing commas.
        from_json(text).or_else(|error| {
            if error.final_word {
                Err(error)
            } else {
                from_yaml(text).map_err(|_| error)
            }
        })
    } else {
        from_yaml(text)
    }
    .map_err(|failure| failure.problem)?;
    for mut steps in duplicates {
        steps.reverse();
        warnings.push(Problem::new(
            text.place(&steps),
            format!("`{}` is given twice; the last one counts", steps.join(".")),
            "remove one of them",
        ));
    }
    Ok(parsed)
}

/// The path to each repeated key, innermost step first.
type Duplicates = Vec<Vec<String>>;

struct Failure {
    problem: Problem,
    /// No other parser would do better.
    final_word: bool,
}

fn from_json(text: &Text) -> Result<(Parsed, Duplicates), Failure> {
    let state = State::default();
    let mut parser = serde_json::Deserializer::from_str(&text.content);
    let tree = Node(&state)
        .deserialize(&mut parser)
        .and_then(|tree| parser.end().map(|()| tree));
    let tree = tree.map_err(|error| {
        // This parser counts a column in bytes.
        let line = text.content.lines().nth(error.line().saturating_sub(1));
        let characters = line.unwrap_or_default().char_indices();
        let column = characters
            .take_while(|(at, _)| *at < error.column())
            .count();
        failure(
            text,
            "JSON",
            &error,
            Some((error.line(), column)),
            error.is_eof(),
        )
    })?;
    Ok((
        Parsed {
            tree,
            written: None,
        },
        state.duplicates.take(),
    ))
}

fn from_yaml(text: &Text) -> Result<(Parsed, Duplicates), Failure> {
    if let Some(line) = too_deep(&text.content) {
        return Err(failure(
            text,
            "YAML",
            &"recursion limit exceeded",
            Some((line, 1)),
            false,
        ));
    }
    let state = State::default();
    let mut tree = yaml_tree(text, &state)?;
    let mut written = None;
    if spelling::may_be_lost(&text.content) && (tree.is_object() || tree.is_array()) {
        spelling::restore(
            &mut tree,
            written.insert(yaml_tree(text, &state.as_written())?),
        );
    }
    Ok((Parsed { tree, written }, state.duplicates.take()))
}

fn yaml_tree(text: &Text, state: &State) -> Result<Json, Failure> {
    let mut tree = Json::Null;
    // A `---` at the end opens a second, empty document.
    for document in serde_yaml::Deserializer::from_str(&text.content) {
        let next = Node(state).deserialize(document).map_err(|error| {
            failure(
                text,
                "YAML",
                &error,
                error.location().map(|at| (at.line(), at.column())),
                error.to_string().contains("end of stream"),
            )
        })?;
        if !next.is_null() && next != "" && !std::mem::replace(&mut tree, next).is_null() {
            let problem = Problem::new(
                &text.location,
                "holds more than one YAML document",
                "split it at `---` and give one part",
            );
            return Err(Failure {
                problem,
                final_word: true,
            });
        }
    }
    Ok(tree)
}

/// The YAML scanner takes quadratic time over nested brackets before its own limit applies. Brackets
/// in text count here too, hence the wide margin.
fn too_deep(content: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let deep = |line: &str| {
        line.bytes().any(|byte| {
            depth = match byte {
                b'[' | b'{' => depth + 1,
                b']' | b'}' => depth.saturating_sub(1),
                _ => depth,
            };
            depth > 16 * DEEPEST
        })
    };
    content.lines().position(deep).map(|index| index + 1)
}

fn failure(
    text: &Text,
    format: &str,
    error: &dyn fmt::Display,
    at: Option<(usize, usize)>,
    truncated: bool,
) -> Failure {
    let place = at.map_or_else(
        || text.location.to_string(),
        |(line, column)| format!("{}:{line}:{column}", text.location),
    );
    let cause = error.to_string();
    let limit = if cause.contains("recursion limit") {
        Some(format!("is nested more than {DEEPEST} levels deep"))
    } else if cause.contains("repetition limit") || cause.contains(TOO_LARGE) {
        Some(format!(
            "would take more than {} MiB with its aliases expanded",
            LARGEST_TREE >> 20
        ))
    } else {
        None
    };
    let final_word = limit.is_some() || truncated;
    let problem = match limit {
        Some(message) => Problem::new(
            place,
            message,
            "tfsmith does not read a document past this limit; use `$ref` for parts that repeat or are recursive",
        ),
        None if truncated => Problem::new(
            place,
            format!("ends in the middle of its {format}: {cause}"),
            "it may be truncated; download or export it again",
        ),
        None => {
            // A parser may notice a false space only on the line after it.
            let last = at.map_or(0, |(line, _)| line);
            let mut near = (1..)
                .zip(text.content.lines())
                .take(last)
                .skip(last.saturating_sub(2));
            let space =
                near.find_map(|(number, line)| text.false_space(number, line, format == "JSON"));
            let message = format!("is not valid {format}: {cause}");
            match space {
                Some(space) => Problem {
                    message: format!("is not valid {format}: it {}", space.message),
                    ..space
                },
                None => Problem::new(place, message, "correct the syntax there"),
            }
        }
    };
    Failure {
        problem,
        final_word,
    }
}
