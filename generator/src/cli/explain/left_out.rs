//! Finds the operations that were left out by name, and says how to use them.

use crate::base::names::{singular, snake};
use crate::openapi::normalise::Route;
use crate::pipeline::Build;
use crate::resolve::whole::{SkipKind, Skipped};

/// The path of `METHOD /path`.
pub fn path(operation: &str) -> &str {
    operation.split_once(' ').map_or("", |(_, path)| path)
}

/// The unused operations of what would have had this name.
pub fn called<'a>(build: &'a Build, given: &str) -> Vec<&'a str> {
    let provider = &build.spec.provider.name;
    let matching = |fits: &dyn Fn(&Skipped) -> bool| -> Vec<&'a str> {
        let found = build
            .findings
            .skipped
            .iter()
            .filter(|skipped| fits(skipped));
        found.map(|skipped| skipped.operation.as_str()).collect()
    };
    let exact = matching(&|skipped| {
        let mut names = skipped.name.iter();
        names.any(|(section, name)| section.is_named(provider, name, given))
    });
    if !exact.is_empty() {
        return exact;
    }
    // Most operations are left out before anything is named, so their paths have to serve.
    let name = given.strip_prefix("data.").unwrap_or(given);
    let is_read_only = name != given;
    let name = name.strip_prefix(&format!("{provider}_")).unwrap_or(name);
    matching(&|Skipped { operation, .. }| {
        (!is_read_only || operation.starts_with("GET ")) && could_name(name, path(operation))
    })
}

/// Whether the name ends as the path does, and has no word that the path lacks.
fn could_name(name: &str, path: &str) -> bool {
    let words = |text: &str| Vec::from_iter(snake(text).split('_').map(singular));
    let route = Route::new(path);
    let literals = route.0.iter().filter_map(|segment| segment.literal());
    let (in_name, in_path) = (words(name), Vec::from_iter(literals.flat_map(words)));
    in_name.last() == in_path.last() && in_name.iter().all(|word| in_path.contains(word))
}

/// How to bring an operation into the provider. Its lines go at the top level of `tfsmith.yaml`.
pub fn remedy(skipped: &Skipped) -> String {
    let operation = &skipped.operation;
    let quoted = serde_json::Value::from(operation.as_str());
    match (skipped.kind, &skipped.name) {
        (SkipKind::Incidental, Some((section, name))) => {
            return format!("add `{}: {{ {name}: {{}} }}`", section.key());
        }
        (SkipKind::Filtered, _) => return "change `include` or `exclude`".into(),
        (SkipKind::UnsupportedBody, _) => {
            return "write a `create` hook, and add `resources: { NAME: { create: none, read: \"GET PATH\" } }`".into();
        }
        _ => {}
    }
    match operation.split(' ').next().unwrap_or_default() {
        "GET" => format!("add `data_sources: {{ NAME: {{ read: {quoted} }} }}`"),
        "POST" => format!(
            "add `actions: {{ NAME: {{ invoke: {quoted} }} }}`, or else `resources: {{ NAME: {{ create: {quoted}, read: \"GET PATH\" }} }}`"
        ),
        "PUT" | "PATCH" => format!("add `resources: {{ NAME: {{ update: {quoted} }} }}`"),
        "DELETE" => format!("add `resources: {{ NAME: {{ delete: {quoted} }} }}`"),
        _ => "send the request from a hook".into(),
    }
}
