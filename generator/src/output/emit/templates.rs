//! The files that were embedded at build time: templates, and the runtime's source.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};
use serde_json::Value as Json;

use crate::base::problem::Problem;

static EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub fn runtime_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    EMBEDDED
        .iter()
        .copied()
        .filter(|(path, _)| path.starts_with("runtime/"))
}

/// The names of the templates in a folder, without it.
pub fn under(folder: &str) -> impl Iterator<Item = &'static str> {
    EMBEDDED.iter().filter_map(move |(path, _)| {
        path.strip_prefix("templates/")?
            .strip_prefix(folder)?
            .strip_suffix(".j2")
    })
}

/// A file of `templates/`, by its path from the repository's root.
pub fn source(path: &str) -> Option<String> {
    let found = EMBEDDED.iter().find(|(other, _)| *other == path);
    found.map(|(_, source)| source.replace("\r\n", "\n"))
}

/// Only a template for HTML escapes its values. For the others, callers pass checked names, or text
/// that they have quoted themselves.
pub fn render(name: &str, facts: &Json) -> Result<String, Problem> {
    static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|path| match path.ends_with(".html.j2") {
            true => AutoEscape::Html,
            false => AutoEscape::None,
        });
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .keep_trailing_newline(true)
            .build();
        environment.set_syntax(syntax.unwrap_or_default());
        environment.set_loader(|path| Ok(source(path)));
        environment
    });
    let path = format!("templates/{name}.j2");
    ENVIRONMENT
        .get_template(&path)
        .and_then(|template| template.render(value(facts)))
        .map_err(|error| own_fault(&path, error))
}

/// Through serde, an exact number would reach the template as a map.
fn value(json: &Json) -> Value {
    match json {
        Json::Number(number) => number
            .as_i64()
            .map_or_else(|| number.to_string().into(), Value::from),
        Json::Array(items) => Vec::from_iter(items.iter().map(value)).into(),
        Json::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, entry)| (key.clone(), value(entry)));
            BTreeMap::from_iter(entries).into()
        }
        scalar => Serde(scalar).into(),
    }
}

pub fn own_fault(place: &str, cause: impl ToString) -> Problem {
    Problem::new(
        place,
        cause,
        "this is a fault in tfsmith; please report it with your document",
    )
}
