//! Reads a tree as one of tfsmith's own formats, with the help of that format's JSON Schema.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{Text, follow};
use crate::base::problem::{Problem, Problems, Result, suggest};

/// Reads one of tfsmith's own formats. Every unknown key is reported, with the nearest known one.
pub fn deserialize<T: DeserializeOwned + JsonSchema>(text: &Text, tree: &Json) -> Result<T> {
    let error = match serde_path_to_error::deserialize(tree) {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };
    let mut known = tree.clone();
    let mut problems = remove_unknown_keys(text, &mut known, &schemars::schema_for!(T).to_value());
    let remaining = if problems.is_empty() {
        Some(error)
    } else {
        serde_path_to_error::deserialize::<_, T>(&known).err()
    };
    problems.extend(remaining.map(|error| {
        let steps: Vec<_> = error
            .path()
            .iter()
            .map(|step| step.to_string().trim_matches(['[', ']']).to_owned())
            .collect();
        let subject = if steps.is_empty() {
            "the file".to_owned()
        } else {
            format!("`{}`", error.path())
        };
        Problem::new(
            text.place(&steps),
            format!("{subject} is wrong: {}", error.inner()),
            "give it a value of the expected kind",
        )
    }));
    Err(Problems {
        all: problems,
        usage: false,
    })
}

/// Refuses a file whose `version` is none of those from 1 to `newest`.
pub fn check_version(text: &Text, tree: &Json, newest: u32) -> Result<(), Problem> {
    match tree["version"].as_u64() {
        Some(version) if !(1..=newest.into()).contains(&version) => {
            let message = format!(
                "has format version {version}, and this tfsmith reads versions up to {newest}"
            );
            Err(Problem::new(
                text.place(&["version"]),
                message,
                "upgrade tfsmith",
            ))
        }
        _ => Ok(()),
    }
}

fn remove_unknown_keys(text: &Text, tree: &mut Json, root: &Json) -> Vec<Problem> {
    let mut problems = Vec::new();
    walk(tree, root, &mut |node, schema, steps| {
        let (Some(entries), Some(keys)) = (node.as_object_mut(), schema["properties"].as_object())
        else {
            return;
        };
        entries.retain(|key, _| {
            if !keys.contains_key(key) && problems.len() < 50 {
                let all = format!(
                    "the keys here are {}",
                    keys.keys().cloned().collect::<Vec<_>>().join(", ")
                );
                let place = text.place(&[steps, std::slice::from_ref(key)].concat());
                problems.push(Problem::new(
                    place,
                    format!("unknown key `{key}`"),
                    suggest(key, keys.keys(), &all),
                ));
            }
            keys.contains_key(key)
        });
    });
    problems
}

type Visit<'a> = dyn FnMut(&mut Json, &Json, &[String]) + 'a;

/// Visits each node of `tree` with its part of a JSON Schema.
pub fn walk(tree: &mut Json, root: &Json, visit: &mut Visit) {
    fn step(
        node: &mut Json,
        schema: &Json,
        root: &Json,
        steps: &mut Vec<String>,
        visit: &mut Visit,
    ) {
        // An optional section is a choice between the section and null.
        let schema = if node.is_null() {
            schema
        } else {
            schema["anyOf"].get(0).unwrap_or(schema)
        };
        let Some(schema) = follow(root, schema).filter(|schema| schema.is_object()) else {
            return;
        };
        visit(node, schema, steps);
        let children: Vec<_> = match node {
            Json::Object(entries) => entries
                .iter_mut()
                .map(|(key, child)| {
                    (
                        key.clone(),
                        child,
                        schema["properties"]
                            .get(key)
                            .unwrap_or(&schema["additionalProperties"]),
                    )
                })
                .collect(),
            Json::Array(items) => items
                .iter_mut()
                .enumerate()
                .map(|(index, child)| (index.to_string(), child, &schema["items"]))
                .collect(),
            _ => Vec::new(),
        };
        for (name, child, schema) in children {
            steps.push(name);
            step(child, schema, root, steps, visit);
            steps.pop();
        }
    }
    step(tree, root, root, &mut Vec::new(), visit);
}
