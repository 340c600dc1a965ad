//! A path's parameter that stands for several segments, such as `shelves/1/books/2`.

use super::loose::{self, is_set};
use super::{Api, Parameter, route};
use crate::base::names::is_version;

impl<'d> Api<'d> {
    /// The segments that a parameter stands for, with `*` for any one and `**` for any number.
    pub(super) fn pattern(&self, path: &str, parameter: &Parameter<'d>) -> Option<String> {
        let mut slots = route::slots(path);
        let written = slots.find(|(name, _)| *name == parameter.name)?.1;
        if let Some(pattern) = written.filter(|pattern| *pattern != "**") {
            return Some(pattern.to_owned());
        }
        let mut expressions = parameter
            .schema
            .nodes()
            .filter_map(|schema| loose::text(&schema["pattern"]));
        // An ordinary parameter may be described with the path that it is the end of.
        let before = path
            .split('{')
            .next()
            .unwrap_or_default()
            .trim_end_matches('/');
        let is_whole_path = parameter.name.starts_with("name")
            || parameter.name.starts_with("parent")
            || parameter.name.ends_with(".name");
        let is_after_version =
            route::parameters(path).len() == 1 && before.rsplit('/').next().is_some_and(is_version);
        let is_unencoded = written.is_some() || is_set(&parameter.node["x-ms-skip-url-encoding"]);
        (expressions.find_map(of_expression))
            .or_else(|| {
                of_description(parameter.description).filter(|_| is_whole_path && is_after_version)
            })
            .or_else(|| is_unencoded.then(|| "**".to_owned()))
    }
}

/// `^shelves/[^/]+/books/[^/]+$`.
fn of_expression(expression: &str) -> Option<String> {
    let bare = expression.trim_start_matches('^').trim_end_matches('$');
    checked(
        bare.replace("[^/]+", "*")
            .replace(".+", "**")
            .replace(".*", "**"),
    )
}

/// "Format: `shelves/{shelf}/books/{book}`", unless it gives several.
fn of_description(description: &str) -> Option<String> {
    let words = description.split(|c: char| c.is_whitespace() || "`'\",".contains(c));
    let mut patterns = words.filter_map(|word| {
        let segments = word.trim_end_matches('.').split('/');
        let segments = segments.map(|segment| match segment.starts_with(['{', '<', '[']) {
            true => "*",
            false => segment,
        });
        checked(segments.collect::<Vec<_>>().join("/"))
    });
    let first = patterns.next()?;
    patterns.all(|other| other == first).then_some(first)
}

fn checked(pattern: String) -> Option<String> {
    let is_word = |segment: &str| {
        !segment.is_empty()
            && segment
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let (first, rest) = pattern.split_once('/')?;
    let is_plain = rest
        .split('/')
        .all(|segment| is_word(segment) || matches!(segment, "*" | "**"));
    (is_word(first) && is_plain && rest.contains('*')).then_some(pattern)
}
