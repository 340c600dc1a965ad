//! The ways in which a create, an update or a delete could reach somebody else's object.

use serde_json::{Value as Json, json};

use crate::server::{Objects, Request};
use crate::things::{THEIRS, body, collection, error, plain, things};
use crate::{Project, assert_says, side_by_side};

fn choice(choices: [&str; 2]) -> Json {
    json!({"type": "string", "enum": choices})
}

fn nameless(mut properties: Json, required: &[&str]) -> Json {
    (properties["name"], properties["note"]) = (Json::Null, Json::Null);
    collection("things", properties, required)
}

impl Project {
    fn give_theirs(&self, object: &Json) {
        (self.server.depot().objects).insert(THEIRS.into(), object.clone());
    }

    fn count(&self, start: &str) -> usize {
        let requests = &self.server.depot().requests;
        requests
            .iter()
            .filter(|line| line.starts_with(start))
            .count()
    }
}

#[test]
fn it_opens_a_filter_that_hides_rows_before_it_trusts_a_list() {
    let mut paths = nameless(json!({"event": choice(["build", "deploy"])}), &["event"]);
    paths["/things"]["get"]["parameters"] =
        json!([{"name": "include_paused", "in": "query", "schema": {"type": "boolean"}}]);
    let project = Project::serving(paths, |objects, request| match &*request.query {
        "include_paused=true" => plain(objects, request),
        _ => (200, json!([])),
    });
    project.give_theirs(&json!({"id": 1, "event": "build"}));
    assert_says(&project.probe("", 0), &["skipped", "exists already"]);
    assert!(!project.has_written());
}

#[test]
fn a_reference_to_its_own_object_does_not_excuse_a_shared_choice() {
    let properties = json!({"level": choice(["a", "b"]), "channel_id": {"type": "integer"}});
    let mut paths = nameless(properties, &["level", "channel_id"]);
    let channels = collection("channels", json!({}), &["name"]);
    (paths.as_object_mut().unwrap()).extend(channels.as_object().unwrap().clone());
    let project = Project::serving(paths, plain);
    project.give_theirs(&json!({"id": 1, "level": "a", "channel_id": 7}));
    assert_says(&project.probe("", 0), &["[{ level: VALUE }]"]);
    assert_eq!(project.count("POST /things"), 0);
}

#[test]
fn it_never_sends_an_example_that_may_name_something() {
    let bucket = json!({"bucket": {"type": "string", "example": "backups"}});
    let paths = collection("things", bucket, &["name", "bucket"]);
    let project = Project::serving(paths, |objects, request| match &*request.method {
        "POST" => error(422, "bucket does not exist"),
        _ => plain(objects, request),
    });
    assert_says(&project.probe("", 0), &["[{ bucket: VALUE }]"]);
    assert!(!project.sent("bucket").contains(&json!("backups")));
}

#[test]
fn it_avoids_a_number_that_another_object_holds_unless_that_is_an_amount() {
    let number = json!({"type": "integer", "maximum": 9});
    let properties = json!({"priority": number, "size": number});
    let paths = collection("things", properties, &["name", "priority", "size"]);
    let project = Project::serving(paths, plain);
    project.give_theirs(&json!({"id": 1, "name": "live", "priority": 1, "size": 1}));
    assert_says(&project.probe("", 0), &["works"]);
    assert!(project.sent("priority").iter().all(|sent| sent == 2));
    assert!(project.sent("size").iter().all(|sent| sent == 1));
}

#[test]
fn a_member_of_its_own_parent_needs_a_sample_if_its_key_is_a_choice() {
    let port = json!({"required": ["port"], "properties": {"port": choice(["eth0", "eth1"])}});
    let shown = json!({"200": body(&port)});
    let mut paths = things(json!({}));
    paths["/things/{id}/ports"] = json!({"post": {"requestBody": body(&port), "responses": shown}});
    paths["/things/{id}/ports/{port}"] = json!({"get": {"responses": shown}, "delete": {}});
    let project = Project::serving(paths, plain);
    assert_says(&project.probe("", 0), &["might take what `port` names"]);
    assert_eq!(project.sent("port"), [] as [Json; 0]);
}

/// The first delete takes effect, `successor` gets its id, and the reply has this status.
fn passing_ids_on(paths: Json, status: u16, successor: Json) -> Project {
    let mut successor = Some(successor);
    Project::serving(paths, move |objects, request| {
        let reply = plain(objects, request);
        match successor.take_if(|_| request.method == "DELETE") {
            Some(successor) => {
                objects.insert(request.path.clone(), successor);
                (status, json!({}))
            }
            None => reply,
        }
    })
}

#[test]
fn a_delete_is_not_repeated_for_the_next_owner_of_an_id() {
    let ports = nameless(json!({"port": {"type": "integer"}}), &["port"]);
    let cases = [
        (things(json!({})), 502, json!({"id": 100, "name": "next"})),
        (ports.clone(), 502, json!({"id": 100, "port": 22})),
        (ports, 200, json!({"id": 100, "port": 22})),
    ];
    side_by_side(cases, |(paths, status, successor)| {
        let project = passing_ids_on(paths, status, successor.clone());
        let said = project.probe("", 0);
        let objects = &project.server.depot().objects;
        assert_eq!(objects.get("/things/100"), Some(&successor), "{said}");
    });
}

#[test]
fn it_stops_writing_where_writes_may_take_another_number_than_reads() {
    let numbered = |paths| {
        Project::serving(paths, |objects: &mut Objects, request: &Request| {
            let mut request = request.clone();
            match &*request.method {
                "POST" => request.body["number"] = 500.into(),
                "PATCH" | "DELETE" => request.path = THEIRS.into(),
                _ => {}
            }
            plain(objects, &request)
        })
    };
    let paths = things(json!({"number": {"type": "integer", "readOnly": true}}));
    let mut described = paths.clone();
    described["/things/{id}"]["delete"]["parameters"] =
        json!([{"name": "id", "in": "path", "description": "The number of the thing."}]);
    let cases = [
        (described, 7, "may identify the object by `number`", 0),
        (
            paths.clone(),
            100,
            "`number` equals this object's key, 100",
            0,
        ),
        (paths, 7, "returned another object, 1", 1),
    ];
    side_by_side(cases, |(paths, number, reason, updates)| {
        let project = numbered(paths);
        project.give_theirs(&json!({"id": 1, "name": "live", "number": number}));
        let said = project.probe("", 0);
        assert_says(&said, &[reason, "thing 100, named like"]);
        assert!(!said.contains("Remove it"), "{said}");
        assert_eq!(
            [project.count("PATCH"), project.count("DELETE")],
            [updates, 0]
        );
    });
}

#[cfg(unix)]
#[test]
fn it_puts_back_only_what_it_changed_in_a_singleton() {
    let project = Project::new();
    let more = "motto: { type: string }, limit: { type: integer }";
    let document = include_str!("openapi.yaml").replace("motto: { type: string }", more);
    project.write("openapi.yaml", &document);
    let settings = |limit| json!({"motto": "Mind the gap", "limit": limit});
    (project.server.depot().objects).insert("/settings".into(), settings(5));
    project.kill_naming("settings", "PUT /settings");
    project.server.depot().objects.get_mut("/settings").unwrap()["limit"] = 50.into();
    assert_says(&project.probe("route", 0), &["may have changed `limit`"]);
    assert_eq!(project.server.depot().objects["/settings"], settings(50));
}
