//! The probe avoids the side effects that the document states.

use serde_json::{Value as Json, json};

use crate::things::{collection, error, plain, things};
use crate::{Project, assert_says, side_by_side};

#[test]
fn it_overrides_a_default_that_reaches_beyond_its_object() {
    let mut paths = things(json!({
        "active": {"type": "boolean", "default": true},
        "is_default": {"type": "boolean", "description": "Defaults to `true`."},
        "skip_notification": {"type": "boolean"},
        "send_test": {"type": "boolean"},
        "compress": {"type": "boolean", "default": true},
        "source": {"type": "string", "default": "0.0.0.0/0"},
        "relay": {"type": "string", "description": "The host name of the relay."},
        "ip_address": {"type": "string"},
    }));
    let on = json!({"type": "boolean", "default": true});
    paths["/things"]["post"]["parameters"] =
        json!([{"name": "notify", "in": "query", "schema": on}]);
    let project = Project::serving(paths, |objects, request| match &*request.method {
        "POST" if request.query != "notify=false" => error(400, "All were told"),
        _ => plain(objects, request),
    });
    project.learn();
    for name in ["compress", "send_test"] {
        assert_eq!(project.sent(name), [] as [Json; 0], "{name}");
    }
    for (name, part) in [
        ("active", "false"),
        ("is_default", "false"),
        ("skip_notification", "true"),
        ("source", "192.0.2."),
        ("relay", ".invalid"),
        ("ip_address", "192.0.2."),
    ] {
        let sent = project.sent(name);
        assert!(sent[0].to_string().contains(part), "{name}: {sent:?}");
    }
}

#[test]
fn a_value_that_is_described_as_costing_granting_or_deleting_needs_a_sample() {
    let cases = [
        json!({"enum": ["oak", "pine"], "description": "Decides the price."}),
        json!({"enum": ["lead", "aide"], "description": "The access that it grants."}),
        json!({"type": "integer", "maximum": 9, "description": "Older logs are deleted."}),
    ];
    side_by_side(cases, |schema| {
        let paths = collection("things", json!({ "grade": schema }), &["name", "grade"]);
        let project = Project::serving(paths, plain);
        assert_says(&project.probe("", 0), &["needs a sample for `grade`"]);
        assert!(!project.has_written());
    });
}

#[test]
fn it_changes_no_duration_that_deletes() {
    let description = format!("{}Files are then purged.", "It is in seconds. ".repeat(9));
    let ttl = json!({"type": "integer", "description": description});
    let project = Project::serving(
        things(json!({"ttl": ttl, "timeout": {"type": "integer"}})),
        plain,
    );
    project.learn();
    assert!(project.sent("ttl").is_empty() && !project.sent("timeout").is_empty());
}
