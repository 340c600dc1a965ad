//! The files that were embedded at build time: templates, and the runtime's source.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior};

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

/// Nothing is escaped: callers pass checked names, or text that they have quoted themselves.
pub fn render(name: &str, facts: &serde_json::Value) -> Result<String, Problem> {
    static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .keep_trailing_newline(true)
            .build();
        environment.set_syntax(syntax.unwrap_or_default());
        environment.set_loader(|path| {
            Ok(EMBEDDED
                .iter()
                .find(|(other, _)| *other == path)
                .map(|(_, source)| source.replace("\r\n", "\n")))
        });
        environment
    });
    let path = format!("templates/{name}.j2");
    ENVIRONMENT
        .get_template(&path)
        .and_then(|template| template.render(Serde(facts)))
        .map_err(|error| own_fault(&path, error))
}

pub fn own_fault(place: &str, cause: impl ToString) -> Problem {
    Problem::new(
        place,
        cause,
        "this is a fault in tfsmith; please report it with your document",
    )
}
