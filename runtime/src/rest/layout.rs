//! Where a request's body holds the properties that it is given.

use std::hash::{BuildHasher, RandomState};

use serde_json::{Value as Json, json};

use super::table::{Body, Names, Operation};
use super::wire;
use crate::text::escape_step;

/// The constant that stands for a new idempotency key in each request.
pub const RANDOM_UUID: &str = "{uuid}";

/// `held` is the object as the API shows it, or null.
pub fn body(operation: &Operation, mut content: Json, held: &Json) -> Json {
    move_properties(&mut content, operation.moves);
    for (names, constant) in operation.constants {
        let value = match wire::literal(constant) {
            value if value == RANDOM_UUID => random_key().into(),
            // An empty object only sees to it that a wrapper is there.
            value if value == json!({}) && wire::at(&content, names).is_object() => continue,
            value => value,
        };
        put(&mut content, names, value);
    }
    match operation.body {
        Some(Body::JsonPatch) => wrapped(operation.steps_at, steps(operation, &content, held)),
        _ => wrapped(operation.request_envelope, content),
    }
}

/// A version 4 UUID.
pub fn random_key() -> String {
    let hex = format!(
        "{:016x}{:016x}",
        RandomState::new().hash_one(0),
        RandomState::new().hash_one(1)
    );
    format!(
        "{}-{}-4{}-a{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..]
    )
}

fn wrapped(envelope: Names, content: Json) -> Json {
    envelope.iter().rfold(content, |inner, name| match *name {
        "0" => json!([inner]),
        name => json!({ name: inner }),
    })
}

/// Where two moves end in one place, the later wins unless it brings a null.
fn move_properties(content: &mut Json, moves: &[(Names, Names)]) {
    let moved: Vec<_> = (moves.iter())
        .filter_map(|(from, to)| {
            let (name, inside) = from.split_first()?;
            let whole = content.get(name)?;
            let value = part(whole, inside);
            // Only a null that was meant as one may clear anything.
            (whole.is_null() || !value.is_null()).then_some((*to, value))
        })
        .collect();
    if let Json::Object(properties) = content {
        properties.retain(|name, _| moves.iter().all(|(from, _)| from.first() != Some(&&**name)));
    }
    for (to, value) in moved {
        let (to, value) = wrap_elements(to, value);
        match value {
            Json::Array(_) if to.is_empty() => *content = value,
            Json::Object(properties) if to.is_empty() => {
                for (name, value) in properties {
                    put(content, &[&name], value);
                }
            }
            _ if to.is_empty() || value.is_null() && !wire::at(content, to).is_null() => {}
            value => put(content, to, value),
        }
    }
}

/// Where a list goes, and the list. The names after a `0` in `to` are put around each element.
fn wrap_elements(to: Names, value: Json) -> (Names, Json) {
    let Some(index) = to.iter().position(|name| *name == "0") else {
        return (to, value);
    };
    let wrap = |item| wrapped(&to[index + 1..], item);
    match value {
        Json::Array(items) => (&to[..index], items.into_iter().map(wrap).collect()),
        other => (&to[..index], other),
    }
}

/// What `names` lead to in an object, or in each element of an array.
fn part(json: &Json, names: &[&str]) -> Json {
    match json {
        Json::Array(items) => items.iter().map(|item| part(item, names)).collect(),
        _ => wire::at(json, names).clone(),
    }
}

pub fn put(mut place: &mut Json, names: &[&str], value: Json) {
    for name in names {
        if !place.is_object() {
            *place = json!({});
        }
        place = &mut place[*name];
    }
    *place = value;
}

/// As `put`, where `0` leads into an array of one.
pub fn put_member(mut place: &mut Json, names: &[&str], member: Json) {
    for name in names {
        match *name {
            "0" if place.get(0).is_none() => *place = json!([null]),
            "0" => {}
            _ if !place.is_object() => *place = json!({}),
            _ => {}
        }
        place = match *name {
            "0" => &mut place[0],
            name => &mut place[name],
        };
    }
    *place = member;
}

/// The JSON Patch that gives each property its value, or removes it for a null.
fn steps(operation: &Operation, content: &Json, held: &Json) -> Json {
    let properties = content.as_object().into_iter().flatten();
    let steps = properties.map(|(name, value)| {
        let path = format!("/{}", escape_step(name));
        if let Some(op) = step_op(operation, "remove").filter(|_| value.is_null()) {
            return json!({ "op": op, "path": path });
        }
        // `replace` fails where nothing is, and some servers refuse an `add` where something is.
        let ops = match held[name].is_null() {
            true => ["add", "replace"],
            false => ["replace", "add"],
        };
        let op = ops.into_iter().find_map(|op| step_op(operation, op));
        json!({ "op": op.unwrap_or(ops[0]), "path": path, "value": value })
    });
    steps.collect()
}

/// The API's spelling of a JSON Patch's `op`, if it takes that one.
pub fn step_op(operation: &Operation, op: &'static str) -> Option<&'static str> {
    match operation.step_ops {
        [] => Some(op),
        ops => ops
            .iter()
            .copied()
            .find(|listed| listed.eq_ignore_ascii_case(op)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATCH: Operation = Operation::new("PATCH", "/").body(Body::JsonPatch);

    #[test]
    fn a_patch_adds_replaces_and_removes() {
        let content = json!({ "a/b": 1, "gone": null, "old": 2 });
        assert_eq!(
            body(&PATCH, content, &json!({ "gone": 1, "old": 1 })),
            json!([
                { "op": "add", "path": "/a~1b", "value": 1 },
                { "op": "remove", "path": "/gone" },
                { "op": "replace", "path": "/old", "value": 2 },
            ])
        );
    }

    #[test]
    fn a_patch_keeps_to_the_ops_that_the_api_takes() {
        let patch = PATCH.step_ops(&["Replace"]).steps_at(&["patch"]);
        assert_eq!(
            body(&patch, json!({ "a": 1, "b": null }), &Json::Null)["patch"],
            json!([
                { "op": "Replace", "path": "/a", "value": 1 },
                { "op": "Replace", "path": "/b", "value": null },
            ])
        );
    }

    #[test]
    fn a_required_wrapper_is_sent_although_it_is_empty() {
        let create = Operation::new("POST", "/")
            .moves(&[(&["plan"], &["spec", "plan"])])
            .constants(&[(&["spec"], "{}")]);
        let sent = |content| body(&create, content, &Json::Null);
        assert_eq!(sent(json!({})), json!({ "spec": {} }));
        assert_eq!(sent(json!({ "plan": 1 })), json!({ "spec": { "plan": 1 } }));
    }

    #[test]
    fn properties_are_renamed_spread_and_reduced_to_ids() {
        let operation = Operation::new("PUT", "/").moves(&[
            (&["name"], &["new_name"]),
            (&["config"], &[]),
            (&["teams", "id"], &["team_ids"]),
            (&["plan_id"], &["plan", "id"]),
            (&["owner", "id"], &["owner"]),
            (&["absent"], &["elsewhere"]),
        ]);
        let content = json!({
            "name": "a", "config": { "ttl": 5 }, "teams": [{ "id": 1, "role": "x" }],
            "plan_id": 7, "owner": { "email": "a@example.com" },
        });
        assert_eq!(
            body(&operation, content, &Json::Null),
            json!({ "new_name": "a", "ttl": 5, "team_ids": [1], "plan": { "id": 7 } })
        );
    }
}
