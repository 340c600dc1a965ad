//! OpenAPI Overlay 1.0 and 1.1: corrections kept apart from a vendor's document.

use serde_json::Value as Json;
use serde_json_path::JsonPath;

use super::{Location, Text};
use crate::problem::{Problem, Problems, Result};

pub fn apply(location: &Location, tree: &mut Json, warnings: &mut Vec<Problem>) -> Result<()> {
    let text = Text::read(location)?;
    let overlay = text.parse(warnings)?;
    let Some(actions) = overlay["actions"]
        .as_array()
        .filter(|_| overlay.get("overlay").is_some())
    else {
        return Err(Problem::new(
            location,
            "is not an OpenAPI Overlay",
            "an overlay has the keys `overlay` and `actions`",
        )
        .into());
    };
    let mut errors = Vec::new();
    for (index, action) in actions.iter().enumerate() {
        let problem = |key: &str, message: String, remedy: &str| {
            Problem::new(
                text.place(&["actions", &index.to_string(), key]),
                message,
                remedy,
            )
        };
        let select = |key: &str| {
            let query = action[key].as_str().unwrap_or_default();
            let path = JsonPath::parse(query).map_err(|error| {
                problem(
                    key,
                    format!("`{key}` is not a JSONPath: {error}"),
                    "write it as in RFC 9535, such as $.paths['/pets'].get",
                )
            })?;
            Ok(path
                .query_located(tree)
                .locations()
                .map(|found| found.to_json_pointer())
                .collect::<Vec<_>>())
        };
        let change =
            select("target").and_then(|targets| match (action.get("update"), action.get("copy")) {
                _ if action["remove"] == true => Ok((targets, None)),
                (Some(update), _) => Ok((targets, Some(update.clone()))),
                (None, Some(_)) => match &select("copy")?[..] {
                    [source] => Ok((targets, tree.pointer(source).cloned())),
                    all => Err(problem(
                        "copy",
                        format!("`copy` selects {} values", all.len()),
                        "make it select exactly one",
                    )),
                },
                (None, None) => Err(problem(
                    "target",
                    "this action does nothing".into(),
                    "add `update`, `copy` or `remove: true`",
                )),
            });
        match change {
            Ok((targets, _)) if targets.is_empty() => {
                warnings.push(problem(
                    "target",
                    "this target matches nothing".into(),
                    "correct it, or remove the action if the document no longer needs it",
                ));
            }
            Ok((targets, Some(update))) => targets.iter().for_each(|target| {
                tree.pointer_mut(target)
                    .into_iter()
                    .for_each(|node| merge(node, &update))
            }),
            Ok((targets, None)) => remove(tree, targets),
            Err(problem) => errors.push(problem),
        }
    }
    Problems::check(errors)
}

fn merge(node: &mut Json, update: &Json) {
    match (node, update) {
        (Json::Object(entries), Json::Object(updates)) => {
            updates
                .iter()
                .for_each(|(key, update)| merge(entries.entry(key).or_insert(Json::Null), update));
        }
        (Json::Array(items), Json::Array(more)) => items.extend(more.iter().cloned()),
        (Json::Array(items), item) => items.push(item.clone()),
        (node, update) => *node = update.clone(),
    }
}

fn remove(tree: &mut Json, mut targets: Vec<String>) {
    // Deepest first, and array items from the back, so that no removal moves a later target.
    targets.sort_by_key(|target| {
        std::cmp::Reverse((target.matches('/').count(), target.len(), target.clone()))
    });
    targets.dedup();
    for (parent, step) in targets.iter().filter_map(|target| target.rsplit_once('/')) {
        match (tree.pointer_mut(parent), step.parse::<usize>()) {
            (Some(Json::Array(items)), Ok(index)) if index < items.len() => _ = items.remove(index),
            (Some(Json::Object(entries)), _) => {
                _ = entries.shift_remove(&step.replace("~1", "/").replace("~0", "~"))
            }
            _ => {}
        }
    }
}
