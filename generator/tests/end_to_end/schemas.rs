//! Bodies that attributes do not mirror, and the state that release 0.1.0 kept of them.

use std::fs;

use serde_json::json;
use xtask::tools::{Cli, TERRAFORM};

use crate::support::mock::{Mock, Reply, Request, Store};
use crate::support::{Run, assert_says, shell};

in_both!(published_shapes_stay_until_adopted_and_then_plan_no_change);

const AS_PUBLISHED: &str = r#"
    resource "press_outlet" "web" {; web = { name = "news", note = "daily", site = "a", password = "wren" }; }
    resource "press_outlet" "print" {; print = { name = "times", copies = 9, password_wo = "lark", password_wo_version = 2 }; }
    resource "press_route" "it" {; tag = { name = "north", port = 80, tag = "web" }; }
    resource "press_article" "it" {
      type = "articles"
      attributes = { title = "Rain", type = "report", word_limit = 100 }
      relationships = {
        author = { data = { type = "people", id = "ann" } }
        topics = { data = [{ type = "topics", id = "t1" }, { type = "topics", id = "t2" }] }
      }
    }
    resource "press_job" "it" {; command = jsonencode("run.sh"); price = jsonencode("12.5"); rate = jsonencode(0.25); notify = true; }
    resource "press_member" "it" {; team = "desk"; role = "editor"; }
    resource "press_printer" "it" { size = 1 }"#;

const AS_ADOPTED: &str = r#"
    resource "press_outlet" "web" {; kind = "web"; name = "news"; note = "daily"; site = "a"; password = "wren"; }
    resource "press_outlet" "print" {; kind = "print"; name = "times"; copies = 9; password_wo = "lark"; password_wo_version = 2; }
    resource "press_route" "it" {; name = "north"; port = 80; tag = "web"; }
    resource "press_article" "it" {; title = "Rain"; type = "report"; word_limit = 100; author_id = "ann"; topic_ids = ["t1", "t2"]; }
    resource "press_job" "it" {; command = "run.sh"; price = 12.5; rate = 0.25; notify = true; }
    resource "press_team_member" "it" {; team = "desk"; role = "editor"; }
    moved {; from = press_member.it; to = press_team_member.it; }
    resource "press_printer" "it" { size = 2 }"#;

/// The calls that the store does not know. A printer is ready at its second read.
fn members_and_printers(request: &Request, store: &mut Store) -> Option<Reply> {
    match &*request.line {
        "POST /teams/desk/members" => {
            let member = json!({"id": "m1", "role": request.json()["role"]});
            (store.objects).insert("/teams/desk/members/m1".into(), member.clone());
            Some(Reply::new(201, member))
        }
        line if line.contains(" /printers/") => {
            let (_, printer) =
                (store.objects.iter_mut()).find(|(key, _)| key.starts_with("/printers"))?;
            if line.ends_with("/resize") {
                printer["size"] = request.json()["size"].clone();
                return Some(Reply::new(204, ""));
            }
            printer["status"] = ["provisioning", "ready"][request.repeat.min(1)].into();
            None
        }
        _ => None,
    }
}

/// It shows no secret, pads a price, and keeps an article's id inside `data`.
fn press() -> Mock {
    let mock = Mock::start();
    mock.script(|request, store| {
        if let Some(reply) = members_and_printers(request, store) {
            return Some(reply);
        }
        let reply = store.serve(request);
        for object in store.objects.values_mut() {
            let properties = object.as_object_mut()?;
            properties.retain(|name, _| !["password", "notify"].contains(&&**name));
            if object["price"] == "12.5" {
                object["price"] = "12.50".into();
            }
            if object.get("data").is_some() {
                object["data"]["id"] = object["id"].clone();
            }
        }
        let path = request.line.strip_prefix("POST ");
        let mut made = store
            .objects
            .iter()
            .filter(|(key, _)| path.is_some_and(|path| key.starts_with(path)));
        Some(
            made.next_back()
                .map_or(reply, |(_, object)| Reply::new(201, object)),
        )
    });
    mock
}

fn published_shapes_stay_until_adopted_and_then_plan_no_change(cli: Cli) {
    let (mock, mut run) = (press(), Run::new(cli, "terraform.local/local/press"));
    let project = run.module.folder.join("project");
    fs::create_dir(&project).unwrap();
    let recorded = xtask::root().join("tests/released/0.1.0-shapes");
    let summary = shell(&project, &format!("cp {recorded:?}/* .; tfsmith gen"), true);
    assert_says(
        &summary,
        &[
            "now updated in place: press_printer.size",
            "now waited for: press_printer",
            "--adopt [NAME]...`: article, job, member",
        ],
    );
    run.module.set("PRESS_ENDPOINT", &mock.url);
    run.serve(&project.join("out"));
    run.write(AS_PUBLISHED).settle();
    assert_eq!(run.attributes("press_printer.it")["status"], "ready");
    run.write(&AS_PUBLISHED.replace("size = 1", "size = 2"))
        .settle();
    assert_eq!(mock.last("POST /printers/").json(), json!({"size": 2}));
    assert!(mock.requests("DELETE").is_empty());

    shell(&project, "tfsmith gen --adopt", true);
    run.serve(&project.join("out"));
    assert!(run.write(AS_ADOPTED).changes().is_empty());

    // What was configured before the upgrade is still known to be, so removing it clears it.
    let changed = AS_ADOPTED
        .replace(r#"note = "daily"; "#, "")
        .replace(r#"tag = "web""#, "stops = [7]")
        .replace(r#"author_id = "ann"; "#, "")
        .replace(r#"["t1", "t2"]"#, r#"["t3"]"#);
    run.write(&changed).settle();
    let outlet = json!({"kind": "web", "name": "news", "password": "wren", "site": "a"});
    assert_eq!(mock.last("PUT /outlets").json(), outlet);
    let route = json!({"name": "north", "port": 80, "stops": [7]});
    assert_eq!(mock.last("PUT /routes").json(), route);
    let article = mock.last("PATCH /articles").json();
    let links =
        json!({"author": {"data": null}, "topics": {"data": [{"type": "topics", "id": "t3"}]}});
    assert_eq!(article["data"]["relationships"], links);
    assert_eq!(article["data"]["type"], "articles");
    assert_eq!(
        article["data"]["id"],
        run.attributes("press_article.it")["id"]
    );
}

const KIOSK: &str = "
openapi: 3.0.3
info: {title: Kiosk, version: '1'}
paths:
  /{shelf}:
    parameters: &shelf [{name: shelf, in: path, required: true, schema: {type: string, default: front}}]
    get:
      responses: {'200': {description: Done, content: {application/json: {schema: {properties: {size: {type: integer}}}}}}}
  /{shelf}/passes:
    parameters: *shelf
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pass'}}}}
      responses:
        '201':
          description: Done
          content:
            application/json:
              schema: {properties: {pass: {$ref: '#/components/schemas/Pass'}, plain_token: {type: string}}}
  /{shelf}/passes/{id}:
    parameters:
      - {name: shelf, in: path, required: true, schema: {type: string, default: front}}
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      responses: &pass {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Pass'}}}}}
    patch:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pass'}}}}
      responses: *pass
    delete: {responses: {'204': {description: Done}}}
  /notes:
    post: {responses: *pass}
  /notes/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: {responses: *pass}
    delete: {responses: {'204': {description: Done}}}
components:
  schemas:
    Pass:
      required: [kind]
      properties:
        id: {type: string, readOnly: true}
        kind: {type: string, enum: [pass]}
        name: {type: string}
        command: {oneOf: [{type: string}, {type: array, items: {type: string}}]}
";

fn kiosk() -> (Run, Mock) {
    let (mock, mut run) = (Mock::start(), Run::served(TERRAFORM, "kiosk", KIOSK, ""));
    run.module.set("KIOSK_ENDPOINT", &mock.url);
    mock.script(|request, store| {
        let path = request
            .line
            .strip_prefix("POST ")
            .filter(|path| path.ends_with("/passes"))?;
        let mut pass = request.json();
        pass["id"] = "p1".into();
        store.objects.insert(format!("{path}/p1"), pass.clone());
        Some(Reply::new(
            201,
            json!({"pass": pass, "plain_token": "only-once"}),
        ))
    });
    (run, mock)
}

#[test]
fn the_provider_supplies_defaults_and_keeps_a_token_that_is_shown_beside_the_object() {
    let (run, mock) = kiosk();
    let output = run
        .write(r#"resource "kiosk_pass" "it" {; command = "run.sh"; }"#)
        .settle();
    assert_eq!(
        mock.last("POST /front/passes").json(),
        json!({"kind": "pass", "command": "run.sh"})
    );

    let changed = r#"resource "kiosk_pass" "it" {; shelf = "front"; command = ["sh", "-c"]; }"#;
    let output = output + &run.write(changed).settle();
    assert_eq!(mock.requests("POST").len(), 1);
    assert_eq!(
        mock.object("/front/passes/p1")["command"],
        json!(["sh", "-c"])
    );
    assert_eq!(run.attributes("kiosk_pass.it")["plain_token"], "only-once");
    assert!(!(output + &run.destroy()).contains("only-once"));
}

#[test]
fn a_body_that_the_document_omits_is_sent_only_if_it_is_set() {
    let (run, mock) = kiosk();
    run.write(r#"resource "kiosk_note" "it" {; body = jsonencode({ name = "a" }); }"#)
        .settle();
    assert_eq!(mock.last("POST /notes").json(), json!({"name": "a"}));

    mock.script(|request, store| {
        request.line.starts_with("POST").then(|| {
            store.objects.insert("/notes/9".into(), json!({"id": "9"}));
            Reply::new(201, json!({"id": "9"}))
        })
    });
    run.write(r#"resource "kiosk_note" "other" {}"#).settle();
    assert_eq!(mock.last("POST /notes").body, "");
}
