//! Every way to change an object in place.

use serde_json::{Value as Json, json};
use xtask::tools::{Cli, TERRAFORM};

use crate::support::mock::{Mock, Reply, Request, Store};
use crate::support::{Run, assert_says, shell};

in_both!(
    each_field_goes_to_its_own_call_in_turn,
    a_failure_half_way_leaves_true_state,
    a_json_patch_adds_replaces_and_removes,
    an_update_mask_names_what_changed,
    the_update_takes_a_new_name_and_an_id,
    lists_change_by_their_elements,
    switches_and_attachments_take_their_turns,
);

const DOCUMENT: &str = r#"
openapi: 3.0.3
info: { title: Move, version: 1 }
x-bodies:
  - &server { content: { application/json: { schema: { $ref: '#/components/schemas/Server' } } } }
  - &flag { content: { application/json: { schema: { $ref: '#/components/schemas/Flag' } } } }
  - &label { content: { application/json: { schema: { $ref: '#/components/schemas/Label' } } } }
  - &job { content: { application/json: { schema: { $ref: '#/components/schemas/Job' } } } }
  - &texts { type: array, items: { type: string } }
paths:
  /servers: { post: { requestBody: *server, responses: { 201: *server } } }
  /servers/{id}:
    get: { responses: { 200: *server } }
    patch: { requestBody: { content: { application/json: { schema: { properties: { note: { type: string } } } } } } }
    delete: {}
  /servers/{id}/tags: { put: { requestBody: { content: { application/json: { schema: { type: array, items: { type: string } } } } } } }
  /servers/{id}/lock: { post: {} }
  /servers/{id}/unlock: { post: {} }
  /servers/{id}/actions:
    post:
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
                - { required: [type, size], properties: { type: { type: string, enum: [resize] }, size: { type: integer } } }
                - { required: [type, image], properties: { type: { type: string, enum: [rebuild] }, image: { type: string } } }
  /flags: { post: { requestBody: *flag, responses: { 201: *flag } } }
  /flags/{id}:
    get: { responses: { 200: *flag } }
    delete: {}
    patch:
      requestBody:
        content:
          application/json:
            schema:
              properties:
                comment: { type: string }
                patch: { type: array, items: { properties: { op: { type: string }, path: { type: string }, value: {} } } }
  /topics: { post: { requestBody: *flag, responses: { 201: *flag } } }
  /topics/{id}:
    get: { responses: { 200: *flag } }
    patch: { parameters: [{ name: updateMask, in: query, schema: { type: string } }], requestBody: *flag }
    delete: {}
  /labels: { post: { requestBody: *label, responses: { 201: *label } } }
  /labels/{name}:
    get: { responses: { 200: *label } }
    patch: { requestBody: { content: { application/json: { schema: { properties: { new_name: { type: string }, owner_id: { type: string } } } } } } }
    delete: {}
  /jobs: { post: { requestBody: *job, responses: { 201: *job } } }
  /jobs/{id}:
    get: { responses: { 200: *job } }
    delete: {}
    patch:
      description: Only inactive jobs can be updated.
      requestBody: { content: { application/json: { schema: { properties: { note: { type: string }, vars: { $ref: '#/components/schemas/Vars' } } } } } }
  /jobs/{id}/activate: { post: {} }
  /jobs/{id}/deactivate: { post: {} }
  /jobs/{id}/enable_logs: { post: {} }
  /jobs/{id}/resize: { post: { parameters: [{ name: size, in: query, required: true, schema: { type: integer } }] } }
  /jobs/{id}/attach: { post: { requestBody: { content: { application/json: { schema: { required: [host_id], properties: { host_id: { type: integer } } } } } } } }
  /jobs/{id}/detach: { post: {} }
  /jobs/{id}/teams: { put: { requestBody: { content: { application/json: { schema: { type: array, items: { properties: { name: { type: string } } } } } } } } }
  /jobs/{id}/tags: { put: { requestBody: { content: { application/json: { schema: { required: [add, remove], properties: { add: *texts, remove: *texts } } } } } } }
components:
  schemas:
    Job:
      properties:
        id: { type: string, readOnly: true }
        status: { type: string, enum: [ACTIVE, INACTIVE], readOnly: true }
        note: { type: string }
        logs: { type: boolean }
        size: { type: integer }
        host_id: { type: integer }
        tags: *texts
        teams: *texts
        vars: { $ref: '#/components/schemas/Vars' }
    Vars:
      type: array
      description: An update merges them by name, and a null value removes one.
      items: { required: [name], properties: { name: { type: string }, value: { type: string, nullable: true } } }
    Server:
      properties:
        id: { type: string, readOnly: true }
        note: { type: string }
        size: { type: integer }
        image: { type: string }
        locked: { type: boolean }
        tags: { type: array, items: { type: string } }
    Flag:
      properties: { id: { type: string, readOnly: true }, name: { type: string }, onCall: { type: boolean }, rank: { type: integer } }
    Label:
      required: [name]
      properties: { name: { type: string }, owner: { required: [id], properties: { id: { type: string } } } }
"#;

fn start(cli: Cli) -> (Run, Mock) {
    let (mut run, mock) = (Run::served(cli, "move", DOCUMENT, ""), Mock::start());
    run.module.set("MOVE_ENDPOINT", &mock.url);
    (run, mock)
}

fn resource(kind: &str, arguments: &str) -> String {
    format!("resource \"move_{kind}\" \"it\" {{; {arguments}; }}")
}

fn writes(mock: &Mock) -> Vec<String> {
    let all = mock.requests("").into_iter();
    all.filter(|request| !request.line.starts_with("GET"))
        .map(|request| format!("{} {}", request.line, request.json()))
        .collect()
}

/// A resize shows only at the second read after it, and until then the server takes no write.
fn servers() -> impl FnMut(&Request, &mut Store) -> Option<Reply> + Send {
    let mut resizing: Option<(Json, u8)> = None;
    move |request, store| {
        let server = store.objects.get_mut("/servers/1")?;
        let (method, path) = request.line.split_once(" /servers/1")?;
        match (method, path, &mut resizing) {
            ("GET", _, Some((size, 0))) => (server["size"], resizing) = (size.take(), None),
            ("GET", _, Some((_, reads))) => *reads -= 1,
            (_, _, Some(_)) => return Some(Reply::new(422, "busy")),
            (_, "/unlock", _) => server["locked"] = false.into(),
            _ if method != "GET" && server["locked"] == true => {
                return Some(Reply::new(422, "locked"));
            }
            (_, "/lock", _) => server["locked"] = true.into(),
            (_, "/tags", _) => server["tags"] = request.json(),
            (_, "/actions", _) => resizing = Some((request.json()["size"].take(), 1)),
            _ => {}
        }
        (!path.is_empty()).then(|| Reply::new(204, ""))
    }
}

fn each_field_goes_to_its_own_call_in_turn(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&resource(
        "server",
        r#"size = 1; image = "a"; tags = ["x"]"#,
    ))
    .settle();
    mock.script(servers());
    run.write(&resource(
        "server",
        r#"size = 2; image = "a"; note = "n"; locked = true"#,
    ))
    .settle();
    assert_eq!(
        writes(&mock),
        [
            "PUT /servers/1/tags []",
            r#"POST /servers/1/actions {"size":2,"type":"resize"}"#,
            r#"PATCH /servers/1 {"note":"n"}"#,
            "POST /servers/1/lock null",
        ]
    );
    mock.script(servers());
    run.write(&resource(
        "server",
        r#"size = 2; image = "a"; note = "m"; locked = false"#,
    ))
    .settle();
    assert_eq!(
        writes(&mock),
        [
            "POST /servers/1/unlock null",
            r#"PATCH /servers/1 {"note":"m"}"#
        ]
    );
    run.write(&resource("server", r#"image = "b""#))
        .assert_plans(&["must be replaced"]);
}

fn a_failure_half_way_leaves_true_state(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&resource("server", r#"size = 1; note = "old""#))
        .settle();
    let mut serve = servers();
    mock.script(
        move |request, store| match request.line.starts_with("PATCH") {
            true => Some(Reply::new(400, "no notes today")),
            false => serve(request, store),
        },
    );
    run.write(&resource("server", r#"size = 2; note = "new""#))
        .apply_fails(&["no notes today"]);
    let state = run.attributes("move_server.it");
    assert_eq!([&state["size"], &state["note"]], [&json!(2), &json!("old")]);

    mock.script(servers());
    run.settle();
    assert_eq!(writes(&mock), [r#"PATCH /servers/1 {"note":"new"}"#]);
}

fn a_json_patch_adds_replaces_and_removes(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&resource("flag", r#"name = "a"; rank = 1"#))
        .settle();
    mock.script(|request, store| {
        let steps: json_patch::Patch =
            serde_json::from_value(request.json()["patch"].take()).ok()?;
        json_patch::patch(store.objects.get_mut("/flags/1")?, &steps).unwrap();
        Some(Reply::new(204, ""))
    });
    run.write(&resource("flag", r#"name = "b"; on_call = true"#))
        .settle();
    let sent = mock.last("PATCH");
    assert_eq!(sent.header("content-type"), "application/json");
    assert_eq!(
        sent.json()["patch"],
        json!([
            { "op": "replace", "path": "/name", "value": "b" },
            { "op": "add", "path": "/onCall", "value": true },
            { "op": "remove", "path": "/rank" },
        ])
    );
}

fn an_update_mask_names_what_changed(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&resource("topic", r#"name = "a"; rank = 1"#))
        .settle();
    mock.script(|request, store| {
        let (_, mask) = request.line.split_once("updateMask=")?;
        for name in mask.replace("%2C", ",").split(',') {
            store.objects.get_mut("/topics/1")?[name] = request.json()[name].take();
        }
        Some(Reply::new(204, ""))
    });
    run.write(&resource("topic", r#"name = "a"; on_call = true"#))
        .settle();
    assert_eq!(
        writes(&mock),
        [r#"PATCH /topics/1?updateMask=onCall%2Crank {"onCall":true}"#]
    );
}

fn the_update_takes_a_new_name_and_an_id(cli: Cli) {
    let (run, mock) = start(cli);
    let serve = |request: &Request, store: &mut Store| {
        let (method, path) = request.line.split_once(' ')?;
        let sent = request.json();
        let mut label = match method {
            "POST" => sent.clone(),
            "PATCH" => store.objects.remove(path)?,
            _ => return None,
        };
        label["name"] = sent.get("new_name").unwrap_or(&label["name"]).clone();
        label["owner"]["id"] = sent
            .get("owner_id")
            .unwrap_or(&label["owner"]["id"])
            .clone();
        let path = format!("/labels/{}", label["name"].as_str()?);
        store.objects.insert(path, label.clone());
        Some(Reply::new(200, label))
    };
    mock.script(serve);
    run.write(&resource("label", r#"name = "a"; owner = { id = "1" }"#))
        .settle();
    mock.script(serve);
    run.write(&resource("label", r#"name = "a"; owner = { id = "2" }"#))
        .settle();
    run.write(&resource("label", r#"name = "b"; owner = { id = "2" }"#))
        .settle();
    assert_eq!(
        writes(&mock),
        [
            r#"PATCH /labels/a {"owner_id":"2"}"#,
            r#"PATCH /labels/a {"new_name":"b","owner_id":"2"}"#,
        ]
    );
}

/// A job takes no update while it is active, and no host while it has one.
fn jobs(request: &Request, store: &mut Store) -> Option<Reply> {
    let job = store.objects.get_mut("/jobs/1")?;
    let ((method, path), sent) = (request.line.split_once(" /jobs/1")?, request.json());
    let items = |list: &Json| list.as_array().cloned().unwrap_or_default();
    match (method, path) {
        ("PATCH", _) if job["status"] == "ACTIVE" || sent["note"] == "bad" => {
            return Some(Reply::new(400, "not now"));
        }
        ("PATCH", _) if sent["vars"].is_array() => {
            let (mut vars, changes) = (items(&job["vars"]), items(&sent["vars"]));
            vars.retain(|old| changes.iter().all(|new| new["name"] != old["name"]));
            vars.extend(changes.into_iter().filter(|new| !new["value"].is_null()));
            job["vars"] = vars.into();
        }
        (_, "/tags") => {
            let mut tags = [items(&job["tags"]), items(&sent["add"])].concat();
            tags.retain(|tag| !items(&sent["remove"]).contains(tag));
            job["tags"] = tags.into();
        }
        (_, "/teams") => {
            job["teams"] = items(&sent)
                .iter()
                .map(|team| team["name"].clone())
                .collect()
        }
        (_, "/activate") => job["status"] = "ACTIVE".into(),
        (_, "/deactivate") => job["status"] = "INACTIVE".into(),
        (_, "/enable_logs") => job["logs"] = true.into(),
        (_, "/attach") if !job["host_id"].is_null() => return Some(Reply::new(400, "attached")),
        (_, "/attach" | "/detach") => job["host_id"] = sent["host_id"].clone(),
        _ => job["size"] = path.strip_prefix("/resize?size=")?.parse().ok()?,
    }
    Some(Reply::new(204, ""))
}

fn lists_change_by_their_elements(cli: Cli) {
    let (run, mock) = start(cli);
    let vars = r#"vars = [{ name = "a", value = "1" }, { name = "b", value = "2" }]"#;
    run.write(&resource("job", &format!(r#"tags = ["x", "y"]; {vars}"#)))
        .settle();
    mock.script(jobs);
    let changed = r#"tags = ["z", "y"]; teams = ["ops"]; vars = [{ name = "b", value = "3" }]"#;
    run.write(&resource("job", changed)).settle();
    assert_eq!(
        writes(&mock),
        [
            r#"PUT /jobs/1/tags {"remove":["x"],"add":[]}"#,
            r#"PUT /jobs/1/teams [{"name":"ops"}]"#,
            r#"PUT /jobs/1/tags {"add":["z"],"remove":[]}"#,
            r#"PATCH /jobs/1 {"vars":[{"name":"b","value":"3"},{"name":"a","value":null}]}"#,
        ]
    );
    mock.script(jobs);
    run.write(&resource("job", r#"teams = ["ops"]"#)).settle();
    assert_eq!(
        writes(&mock),
        [
            r#"PUT /jobs/1/tags {"remove":["z","y"],"add":[]}"#,
            r#"PATCH /jobs/1 {"vars":[{"name":"b","value":null}]}"#,
        ]
    );
}

fn switches_and_attachments_take_their_turns(cli: Cli) {
    let (run, mock) = start(cli);
    mock.script(jobs);
    run.write(&resource(
        "job",
        r#"status = "ACTIVE"; host_id = 1; logs = false"#,
    ))
    .settle();
    mock.script(jobs);
    run.write(&resource(
        "job",
        r#"status = "ACTIVE"; host_id = 2; logs = true; size = 5; note = "n""#,
    ))
    .settle();
    assert_eq!(
        writes(&mock),
        [
            "POST /jobs/1/deactivate null",
            "POST /jobs/1/detach null",
            "POST /jobs/1/resize?size=5 null",
            r#"POST /jobs/1/attach {"host_id":2}"#,
            r#"PATCH /jobs/1 {"note":"n"}"#,
            "POST /jobs/1/enable_logs null",
            "POST /jobs/1/activate null",
        ]
    );
    mock.script(jobs);
    run.write(&resource(
        "job",
        r#"status = "ACTIVE"; host_id = 3; logs = true; size = 5; note = "bad""#,
    ))
    .apply_fails(&["not now", "out of use while it is updated"]);
    assert_eq!(writes(&mock).last().unwrap(), "POST /jobs/1/activate null");
    run.write(&resource("job", r#"host_id = 2; logs = false"#))
        .apply_fails(&["Changing `logs` would destroy", "none that changes it back"]);
}

#[test]
fn the_mock_takes_each_kind_of_change() {
    let run = Run::served(TERRAFORM, "move", DOCUMENT, "");
    let said = shell(&run.module.folder.join("project"), "tfsmith test", true);
    assert_says(&said, &["6 passed"]);
}
