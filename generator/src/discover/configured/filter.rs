//! `include` and `exclude`.

use crate::base::problem::suggest;
use crate::discover::{Discovery, LeftOut, Op};
use crate::facts::config::{ConfigFile, Filter, matches};
use crate::openapi::normalise::Api;

const FILTERED: &str = "`include` or `exclude` in the configuration leaves it out";

/// The operations that the filters on tags and paths let through.
pub fn chosen_operations<'d>(
    api: &'d Api<'d>,
    file: &ConfigFile,
    left_out: &mut LeftOut,
) -> Vec<Op<'d>> {
    let config = &file.config;
    let tags: Vec<_> = api
        .operations
        .iter()
        .flat_map(|operation| operation.tags.iter().copied())
        .collect();
    let paths: Vec<_> = api
        .operations
        .iter()
        .map(|operation| operation.path)
        .collect();
    for (key, filter) in [("include", &config.include), ("exclude", &config.exclude)] {
        check_patterns(file, [key, "tags"], &filter.tags, &tags, matches);
        check_patterns(file, [key, "paths"], &filter.paths, &paths, covers);
    }
    // What is included by name cannot be known until everything has a name.
    let is_narrowed = config.include.names.is_empty()
        && !(config.include.tags.is_empty() && config.include.paths.is_empty());
    let (chosen, others): (Vec<_>, Vec<_>) = api.operations.iter().partition(|operation| {
        !selects(&config.exclude, operation)
            && (!is_narrowed || selects(&config.include, operation))
    });
    left_out.add(others, FILTERED);
    chosen
}

/// A path pattern also covers the paths below it, so that an item goes with its collection.
fn covers(pattern: &str, path: &str) -> bool {
    matches(pattern, path) || matches(&format!("{}/*", pattern.trim_end_matches('/')), path)
}

fn selects(filter: &Filter, operation: Op) -> bool {
    filter
        .paths
        .iter()
        .any(|pattern| covers(pattern, operation.path))
        || filter
            .tags
            .iter()
            .any(|pattern| operation.tags.iter().any(|tag| matches(pattern, tag)))
}

fn check_patterns(
    file: &ConfigFile,
    [key, kind]: [&str; 2],
    patterns: &[String],
    known: &[&str],
    fits: fn(&str, &str) -> bool,
) {
    for (index, pattern) in patterns
        .iter()
        .enumerate()
        .filter(|(_, pattern)| !known.iter().any(|text| fits(pattern, text)))
    {
        let remedy = suggest(pattern, known, "`tfsmith explain` lists what there is");
        file.reject(
            &[key, kind, &index.to_string()],
            format!("`{pattern}` matches none of the {kind}"),
            remedy,
        );
    }
}

pub fn filter_by_name(file: &ConfigFile, discovery: &mut Discovery) {
    let Discovery {
        families,
        lookups,
        leases,
        actions,
        left_out,
    } = discovery;
    let (include, exclude) = (&file.config.include, &file.config.exclude);
    let known: Vec<_> = families
        .iter()
        .map(|family| &*family.name)
        .chain(lookups.iter().map(|lookup| &*lookup.name))
        .chain(leases.iter().chain(&*actions).map(|call| &*call.name))
        .collect();
    check_patterns(file, ["include", "names"], &include.names, &known, matches);
    check_patterns(file, ["exclude", "names"], &exclude.names, &known, matches);
    let mut keeps = |name: &str, is_listed: bool, operations: Vec<Op>| {
        let named = |filter: &Filter| filter.names.iter().any(|pattern| matches(pattern, name));
        // HashiCorp's configuration lists all that it wants.
        let is_open = include.names.is_empty() && file.config.hashicorp.is_none();
        let included = is_listed
            || is_open
            || named(include)
            || operations
                .iter()
                .any(|operation| selects(include, operation));
        let kept = included && !named(exclude);
        left_out.add(operations.into_iter().filter(|_| !kept), FILTERED);
        kept
    };
    families.retain(|family| {
        keeps(
            &family.name,
            family.config.is_some(),
            family.operations().collect(),
        )
    });
    lookups.retain(|lookup| keeps(&lookup.name, lookup.config.is_some(), vec![lookup.read]));
    for calls in [leases, actions] {
        calls.retain(|call| {
            keeps(
                &call.name,
                call.config.is_some(),
                call.operations().collect(),
            )
        });
    }
}
