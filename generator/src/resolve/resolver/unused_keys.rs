//! Keys that no decision consulted, and so would have no effect.

use serde::Serialize;

use super::inputs::{Fault, Inputs};
use crate::spec::Names;

/// One fault for each such key in the section `says`, which `steps` lead to.
pub fn faults(inputs: &Inputs, steps: &[String], says: &impl Serialize) -> Vec<(Names, Fault)> {
    // HashiCorp's configuration is read as leniently as their generator reads it.
    if inputs.is_hashicorp() {
        return Vec::new();
    }
    let (section, used_keys) = (
        serde_json::to_value(says).unwrap_or_default(),
        inputs.used_keys.borrow(),
    );
    let keys = section.as_object().into_iter().flat_map(|keys| keys.keys());
    keys.map(|key| (key, [steps, std::slice::from_ref(key)].concat()))
        .filter(|(_, steps)| !used_keys.contains(steps))
        .map(|(key, steps)| {
            let message = format!("`{key}` would have no effect here: {}", why(key));
            (steps, Fault::new(message, "remove this line"))
        })
        .collect()
}

fn why(key: &str) -> &'static str {
    match key {
        "creation" | "create_response_envelope" => {
            "the key applies to the create, and there is no create"
        }
        "before_delete" | "after_delete" => "the key applies to the delete, and there is no delete",
        "update_style"
        | "update_encoding"
        | "update_mask"
        | "update_response_envelope"
        | "update_places" => {
            "the key applies to the update's body, and there is no update, or the update has no body"
        }
        "update_request_envelope" => "there is no separate update whose body holds the object",
        "request_envelope" => "no write has a body that holds the object",
        "response_envelope" | "search" | "gone" | "wait" | "wait_until_gone" => {
            "the key applies to the read, and there is no read"
        }
        "list" | "find_by" => "the provider does not look up this object by name",
        "flatten" => "the body is not a union",
        "json_api" => "the object has no JSON:API `attributes` or `relationships`",
        "json_body" => "there is no create, or the document describes its body",
        "issued_at" => "the key applies only to a resource's top-level attributes",
        "patch" => "the update is not a JSON Patch",
        "create_encoding" | "files" | "update_files" => {
            "that request has no body, or its body is not the object itself"
        }
        "paging" => "no operation here reads a list",
        "job" => "there is no write that could start a job",
        "forces_replacement" | "stable" | "in_update" | "returned" | "unordered" | "keyed_by"
        | "equivalence" | "unique" | "mirrors" | "send_if_changed" => {
            "the key applies to plans and updates, which only a resource's attributes have"
        }
        "in_create" | "always_send" | "nullable" | "emptiable" | "null_removes_keys"
        | "request_name" | "server_default" | "validate" => {
            "the key applies to requests, and no request body here holds this attribute"
        }
        "readable" | "response_name" | "reference" => "no response is read here",
        _ => "the attribute is left out, or no operation here uses this key",
    }
}

/// The keys of `defaults.resources` that could hold for one resource only.
const PARTICULAR: [&str; 14] = [
    "create",
    "read",
    "update",
    "delete",
    "list",
    "search",
    "moved_from",
    "moved_keys",
    "description",
    "version",
    "parameters",
    "extra_calls",
    "rules",
    "attributes",
];

/// The faults under `defaults`, once everything has been made.
pub fn in_defaults(inputs: &Inputs) -> Vec<(Names, Fault)> {
    let defaults = &inputs.config.defaults;
    let steps = |rest: &[&str]| -> Names {
        ["defaults"]
            .iter()
            .chain(rest)
            .map(|text| (*text).into())
            .collect()
    };
    let mut all = faults(inputs, &steps(&["resources"]), &defaults.resources);
    for (key, entries) in [
        ("attributes", &defaults.attributes),
        ("formats", &defaults.formats),
    ] {
        for (entry, says) in entries {
            all.extend(faults(inputs, &steps(&[key, entry]), says));
        }
    }
    for (steps, fault) in &mut all {
        let key = steps.last().map_or("", String::as_str);
        fault.message = format!(
            "`{key}` would have no effect here: this default applies to nothing in the provider"
        );
    }
    let misfits = inputs.misfits.take().into_iter();
    all.extend(misfits.filter_map(|(steps, fault)| Some((steps, fault?))));
    let resources = serde_json::to_value(&defaults.resources).unwrap_or_default();
    for key in PARTICULAR
        .into_iter()
        .filter(|key| resources.get(key).is_some())
    {
        let message =
            format!("`{key}` applies to a single resource, and cannot be a default for all");
        all.retain(|(path, _)| *path != steps(&["resources", key]));
        all.push((
            steps(&["resources", key]),
            Fault::new(message, "move it under `resources.NAME`"),
        ));
    }
    all
}
