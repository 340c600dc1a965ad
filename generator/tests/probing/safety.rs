//! The probe changes only its own objects, sends only what is harmless, and names what it leaves.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use crate::things::{THEIRS, body, collection, error, plain, things};
use crate::{JOURNAL, Project, assert_says, side_by_side};

fn text() -> Json {
    json!({"type": "string"})
}

#[test]
fn it_creates_no_nameless_object_that_is_like_one_which_exists() {
    let properties = json!({"name": null, "protocol": {"type": "string", "enum": ["tcp", "udp"]}});
    let project = Project::serving(collection("things", properties, &["protocol"]), plain);
    let theirs = json!({"id": 1, "protocol": "tcp"});
    project.server.depot().objects.insert(THEIRS.into(), theirs);
    assert_says(&project.probe("", 0), &["skipped", "[{ protocol: VALUE }]"]);
    assert!(!project.has_written());
    project.give_samples(json!([{"protocol": "udp"}]));
    assert_says(&project.probe("", 0), &["works"]);
}

/// The server keeps one object for each `kind`, which its document does not say.
fn one_for_each_kind(kind: Json) -> Project {
    let paths = collection("things", json!({ "kind": kind }), &["name", "kind"]);
    let project = Project::serving(paths, |objects, request| match objects.get_mut(THEIRS) {
        Some(theirs) if request.method == "POST" && theirs["kind"] == request.body["kind"] => {
            theirs["name"] = request.body["name"].clone();
            (200, theirs.clone())
        }
        _ => plain(objects, request),
    });
    project.server.depot().objects.get_mut(THEIRS).unwrap()["kind"] = "chat".into();
    project
}

#[test]
fn it_avoids_a_choice_that_another_object_has() {
    let project = one_for_each_kind(json!({"type": "string", "enum": ["chat", "mail"]}));
    assert_says(&project.probe("", 0), &["works"]);
    assert!(!project.sent("kind").contains(&json!("chat")));
}

#[test]
fn an_object_that_a_samples_create_has_overwritten_is_named_and_not_deleted() {
    let project = one_for_each_kind(text());
    project.give_samples(json!([{"kind": "chat"}]));
    assert_says(
        &project.probe("", 0),
        &[
            "the key `1` was listed before",
            "restore anything that belongs",
        ],
    );
    assert!(project.server.depot().objects.contains_key(THEIRS));
}

#[test]
fn it_sends_no_create_that_takes_a_list_to_a_collection_that_has_objects() {
    let mut paths = things(json!({}));
    let list = json!({"type": "array", "items": {"properties": {"name": text()}}});
    paths["/things"]["post"] =
        json!({"requestBody": body(&list), "responses": {"200": body(&list)}});
    let project = Project::serving(paths, plain);
    assert_says(&project.probe("", 0), &["may replace the whole collection"]);
    assert!(!project.has_written());
}

#[test]
fn it_sends_the_least_value_or_none_and_only_reserved_addresses() {
    let properties = json!({
        "promoted": {"type": "boolean"},
        "shards": {"type": "integer"},
        "band": {"type": "string", "enum": ["one", "two"]},
        "guarded": {"type": "boolean"},
        "is_primary": {"type": "boolean", "default": true},
    "tier": {"type": "string", "enum": ["enterprise", "free"], "default": "enterprise"},
        "blocked": {"type": "string", "example": "10.0.0.0/8", "default": "0.0.0.0/0"},
        "callback": {"type": "string", "example": "https://hooks.acme.test/in"},
    });
    let required = ["name", "guarded", "tier", "blocked", "callback"];
    let project = Project::serving(collection("things", properties, &required), plain);
    project.learn();
    for name in ["promoted", "shards", "band"] {
        assert_eq!(project.sent(name), [] as [Json; 0], "{name}");
    }
    for (name, part) in [
        ("guarded", "false"),
        ("is_primary", "false"),
        ("tier", "free"),
        ("blocked", "\"192.0.2."),
        ("callback", ".invalid/"),
    ] {
        let sent = project.sent(name);
        assert!(
            !sent.is_empty() && sent.iter().all(|value| value.to_string().contains(part)),
            "{sent:?}"
        );
    }
    project.give_samples(json!([{}, {"promoted": true}]));
    project.learn();
    assert!(project.sent("promoted").contains(&json!(true)));
}

#[test]
fn it_calls_no_action() {
    let region = json!({"type": "string", "enum": ["north", "south"]});
    let mut paths = things(json!({ "region": region }));
    paths["/things/{id}"]["patch"]["requestBody"] = body(&json!({"properties": {"note": text()}}));
    let takes_region = json!({"requestBody": body(&json!({"properties": {"region": region}}))});
    paths["/things/{id}/migrate"] = json!({ "post": takes_region });
    paths["/things/{id}/mirror"] = json!({ "put": takes_region });
    let project = Project::serving(paths, plain);
    project.probe("thing", 0);
    let requests = project.server.depot().requests.clone();
    assert!(
        requests
            .iter()
            .all(|request| request.matches('/').count() < 3),
        "{requests:?}"
    );
}

#[test]
fn it_leaves_alone_a_singleton_whose_secret_it_could_not_put_back() {
    let mail = body(&json!({"properties": {"greeting": text(), "password": text()}}));
    let paths =
        json!({"/mail": {"get": {"responses": {"200": mail}}, "put": {"requestBody": mail}}});
    let project = Project::serving(paths, |_, _| {
        (200, json!({"greeting": "Hello", "password": "********"}))
    });
    assert_says(&project.probe("mail", 0), &["might clear `password`"]);
    assert!(!project.has_written());
}

#[test]
fn it_removes_the_object_of_a_create_that_was_refused_or_timed_out() {
    side_by_side([422, 500, 504], |status| {
        let mut landing = None;
        let project = Project::serving(things(json!({})), move |objects, request| match &*request
            .method
        {
            "POST" if landing.is_none() => {
                plain(objects, request);
                landing = Some(Instant::now() + Duration::from_secs(u64::from(status == 504)));
                error(status, "Something went wrong")
            }
            "GET" if landing.is_some_and(|time| Instant::now() < time) => (200, json!([])),
            _ => plain(objects, request),
        });
        project.probe("", 0);
        project.assert_only_theirs();
    });
}

#[test]
fn what_is_not_proved_gone_stays_in_the_journal_and_is_named_last() {
    let refused_in_200 = Project::serving(things(json!({})), |objects, request| {
        match &*request.method {
            "DELETE" => (200, json!({"success": false, "error": "It is in use"})),
            _ => plain(objects, request),
        }
    });
    let archived = Project::serving(things(json!({})), |objects, request| {
        match &*request.method {
            "DELETE" => {
                objects.get_mut(&request.path).unwrap()["archived"] = true.into();
                (200, json!({}))
            }
            _ => plain(objects, request),
        }
    });
    let unlisted = Project::serving(things(json!({})), |objects, request| {
        match &*request.method {
            "GET" => error(403, "You may not list things"),
            _ => (422, plain(objects, request).1["nothing"].clone()),
        }
    });
    let still_listed = Project::serving(things(json!({})), |objects, request| {
        match objects.get_mut(&request.path) {
            Some(object) if object["hidden"] == true => error(404, "Not found"),
            Some(object) if request.method == "DELETE" => {
                object["hidden"] = true.into();
                (200, json!({}))
            }
            _ => plain(objects, request),
        }
    });
    side_by_side(
        [refused_in_200, archived, unlisted, still_listed],
        |project| {
            let said = project.probe_for_output();
            let (_, last) = said.split_once("These objects may be left").expect(&said);
            let mut left = project.server.depot().objects.clone();
            left.remove(THEIRS);
            assert!(!left.is_empty() && project.read(JOURNAL).is_some());
            for object in left.values() {
                assert_says(
                    last,
                    &[&object["name"].as_str().unwrap()[..18], "Remove it"],
                );
            }
            assert!(
                last.lines()
                    .skip(1)
                    .all(|line| line.starts_with("  thing ")),
                "{said}"
            );
        },
    );
}

#[test]
fn it_does_not_delete_an_unmarked_object_that_an_earlier_run_cannot_vouch_for() {
    let project = Project::serving(things(json!({})), |objects, request| {
        match &*request.method {
            "DELETE" if request.path != THEIRS => error(409, "It is in use"),
            _ => plain(objects, request),
        }
    });
    project.probe("", 0);
    let mut journal: Json = project.read(JOURNAL).unwrap().parse().unwrap();
    journal["entries"] = json!([{
        "resource": "thing", "read": "GET /things/{id}", "facts": {}, "marker": "tfsmithprobe00000x",
        "is_marked": false, "place": {}, "id": "1", "shows_marker": false, "restore": null,
    }]);
    project.write(JOURNAL, &journal.to_string());
    assert_says(
        &project.probe("--max-requests 1", 0),
        &["thing 1: nothing shows"],
    );
    assert!(project.server.depot().objects.contains_key(THEIRS));
}

#[test]
fn retries_count_towards_the_cap() {
    let project = Project::serving(things(json!({})), |_, _| error(429, "Slow down"));
    assert_says(&project.probe("--max-requests 3", 1), &["was not reached"]);
    assert_eq!(project.server.depot().requests.len(), 3);
}
