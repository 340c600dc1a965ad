//! `include` and `exclude`.

use super::left_out::{LeftOut, SkipKind};
use crate::base::problem::suggest;
use crate::facts::config::{Filter, matches};
use crate::infer::family::Op;
use crate::infer::rule::Ground;
use crate::resolve::resolver::decision::Name;
use crate::resolve::resolver::inputs::Inputs;

const FILTERED: &str = "`include` or `exclude` in the configuration leaves the operation out";

/// The operations that the filters on tags and paths let through.
pub fn operations<'d>(inputs: &Inputs<'d>, left_out: &mut LeftOut<'d>) -> Vec<Op<'d>> {
    let (all, config) = (&inputs.api.operations, inputs.config);
    let tags: Vec<_> = all
        .iter()
        .flat_map(|operation| operation.tags.iter().copied())
        .collect();
    let paths: Vec<_> = all.iter().map(|operation| operation.path).collect();
    for (key, filter) in [("include", &config.include), ("exclude", &config.exclude)] {
        check_patterns(inputs, [key, "tags"], &filter.tags, &tags, matches);
        check_patterns(inputs, [key, "paths"], &filter.paths, &paths, covers);
    }
    // What is included by name cannot be known until everything has a name.
    let is_narrowed = config.include.names.is_empty()
        && !(config.include.tags.is_empty() && config.include.paths.is_empty());
    let (chosen, others): (Vec<_>, Vec<_>) = all.iter().partition(|operation| {
        !selects(&config.exclude, operation)
            && (!is_narrowed || selects(&config.include, operation))
    });
    left_out.add(others, SkipKind::Filtered, FILTERED);
    chosen
}

/// Refuses the patterns that match none of these names.
pub fn check_names<'a>(inputs: &Inputs, names: impl Iterator<Item = &'a Name>) {
    let known: Vec<_> = names.map(|name| &*name.text).collect();
    let config = inputs.config;
    for (key, filter) in [("include", &config.include), ("exclude", &config.exclude)] {
        check_patterns(inputs, [key, "names"], &filter.names, &known, matches);
    }
}

/// Whether the filters on names let a thing through. `is_listed` says that it has a section of its own.
pub fn keeps<'d>(
    inputs: &Inputs<'d>,
    (name, is_listed): (&Name, bool),
    incidental: Option<&Ground>,
    operations: Vec<Op<'d>>,
    left_out: &mut LeftOut<'d>,
) -> bool {
    let (include, exclude) = (&inputs.config.include, &inputs.config.exclude);
    let named = |filter| has_name(filter, &name.text);
    // HashiCorp's configuration lists all that it wants.
    let is_open = include.names.is_empty() && !inputs.is_hashicorp();
    let is_selected = operations
        .iter()
        .any(|operation| selects(include, operation));
    let is_kept = (is_listed || is_open || named(include) || is_selected) && !named(exclude);
    if !is_kept {
        left_out.add(operations, SkipKind::Filtered, FILTERED);
    } else if let Some(ground) =
        incidental.filter(|_| !is_listed && !asks_for(inputs, name, &operations))
    {
        left_out.add(operations, SkipKind::Incidental, ground.says);
        return false;
    }
    is_kept
}

/// Whether a thing that a rule finds incidental is wanted all the same: the configuration names or
/// includes it, or it was published.
fn asks_for<'d>(inputs: &Inputs<'d>, name: &Name, operations: &[Op<'d>]) -> bool {
    let config = inputs.config;
    let is_hooked = |hook: &String| hook.rsplit('.').next() == Some(&name.text);
    name.published.is_some()
        || has_name(&config.include, &name.text)
        || operations
            .iter()
            .any(|operation| selects(&config.include, operation))
        || config.hooks.iter().any(is_hooked)
}

pub fn has_name(filter: &Filter, name: &str) -> bool {
    filter.names.iter().any(|pattern| matches(pattern, name))
}

/// A path pattern also covers the paths below it, so that an item goes with its collection.
fn covers(pattern: &str, path: &str) -> bool {
    matches(pattern, path) || matches(&format!("{}/*", pattern.trim_end_matches('/')), path)
}

fn selects(filter: &Filter, operation: Op) -> bool {
    let has_tag = |pattern: &String| operation.tags.iter().any(|tag| matches(pattern, tag));
    filter.paths.iter().any(|path| covers(path, operation.path)) || filter.tags.iter().any(has_tag)
}

fn check_patterns(
    inputs: &Inputs,
    [key, kind]: [&str; 2],
    patterns: &[String],
    known: &[&str],
    fits: fn(&str, &str) -> bool,
) {
    for (index, pattern) in patterns.iter().enumerate() {
        if !known.iter().any(|text| fits(pattern, text)) {
            inputs.facts.file.reject(
                &[key, kind, &index.to_string()],
                format!("`{pattern}` matches none of the {kind}"),
                suggest(
                    pattern,
                    known,
                    "`tfsmith explain --all` lists what the document offers",
                ),
            );
        }
    }
}
