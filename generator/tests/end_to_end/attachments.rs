//! One member of a parent as a resource, beside members that are someone else's.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use xtask::tools::{Cli, TERRAFORM};

use crate::support::mock::{Mock, Reply, Request, Store};
use crate::support::{Run, assert_says, shell};

in_both!(members_come_and_go_and_others_stay);

const DOCUMENT: &str = r##"
openapi: 3.0.3
info: { title: Yard, version: "1" }
paths:
  /hosts:
    post: { requestBody: &host { content: { application/json: { schema: { $ref: "#/components/schemas/Host" } } } }, responses: { "201": *host } }
  /hosts/{host_id}:
    parameters: &parent [{ name: host_id, in: path, required: true, schema: { type: string } }]
    get: { responses: { "200": *host } }
    delete: { responses: &done { "204": { description: Done } } }
  /hosts/{host_id}/disks:
    parameters: *parent
    post: &ids
      requestBody: { content: { application/json: { schema: { required: [disk_ids], properties: { disk_ids: { type: array, items: { type: integer } } } } } } }
      responses: *done
    delete: *ids
  /hosts/{host_id}/actions:
    parameters: *parent
    post:
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
                - { required: [type, rack_id], properties: { type: { type: string, enum: [assign] }, rack_id: { type: string } } }
                - { required: [type], properties: { type: { type: string, enum: [unassign] } } }
      responses: { "202": { content: { application/json: { schema: { properties: { task_id: { type: string } } } } } } }
  /hosts/{host_id}/users:
    parameters: *parent
    get: { responses: { "200": { content: { application/json: { schema: { type: array, items: { properties: { id: { type: integer } } } } } } } } }
  /hosts/{host_id}/users/{user_id}:
    parameters: [{ name: host_id, in: path, required: true, schema: { type: string } }, { name: user_id, in: path, required: true, schema: { type: integer } }]
    put: { responses: *done }
    delete: { responses: *done }
  /tasks/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
    get: { responses: { "200": { content: { application/json: { schema: { properties: { status: { type: string, enum: [running, succeeded, failed] } } } } } } } }
components:
  schemas:
    Host:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        disk_ids: { type: array, readOnly: true, items: { type: integer } }
        rack: { readOnly: true, properties: { id: { type: string } } }
"##;

const HOST: &str = "/hosts/h";

/// It refuses a change of disks for a second after another, and its tasks fail for the rack `bad`.
fn yard() -> impl FnMut(&Request, &mut Store) -> Option<Reply> + Send {
    let (mut busy_until, mut task) = (Instant::now(), Json::Null);
    move |request, store| {
        let (host, body) = (store.objects.get_mut(HOST)?, request.json());
        match &*request.line {
            "POST /hosts/h/actions" => {
                task = body;
                Some(Reply::new(202, json!({ "task_id": "t" })))
            }
            "GET /tasks/t" if task["rack_id"] == "bad" => {
                Some(Reply::new(200, json!({ "status": "failed" })))
            }
            "GET /tasks/t" => {
                host["rack"] = match task["type"] == "assign" {
                    true => json!({ "id": task["rack_id"] }),
                    false => Json::Null,
                };
                Some(Reply::new(200, json!({ "status": "succeeded" })))
            }
            line if !line.ends_with("/disks") => None,
            _ if Instant::now() < busy_until => Some(Reply::new(400, "busy")),
            line => {
                busy_until = Instant::now() + Duration::from_secs(1);
                let (disks, disk) = (host["disk_ids"].as_array_mut()?, &body["disk_ids"][0]);
                disks.retain(|other| other != disk);
                disks.extend(line.starts_with("POST").then(|| disk.clone()));
                Some(Reply::new(204, "").after(1))
            }
        }
    }
}

fn start(cli: Cli) -> (Run, Mock) {
    let (mut run, mock) = (Run::served(cli, "yard", DOCUMENT, ""), Mock::start());
    run.module.set("YARD_ENDPOINT", &mock.url);
    hold(&mock, json!({ "id": "h", "name": "a", "disk_ids": [1] }));
    mock.script(yard());
    (run, mock)
}

fn hold(mock: &Mock, host: Json) {
    mock.state().store.objects.insert(HOST.into(), host);
}

fn disk(id: u8) -> String {
    format!(r#"resource "yard_host_disk" "d{id}" {{; host_id = "h"; disk_id = {id}; }}; "#)
}

fn members_come_and_go_and_others_stay(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&(disk(2) + &disk(3))).settle();
    assert_eq!(mock.object(HOST)["disk_ids"].as_array().unwrap().len(), 3);
    hold(&mock, json!({ "id": "h", "name": "a", "disk_ids": [1, 3] }));
    run.assert_plans(&["d2 will be created", "1 to add, 0 to change, 0 to destroy"]);

    run.write(&(disk(1) + &disk(3)));
    run.apply_fails(&["already exists", r#""h/1""#]);
    run.run("import yard_host_disk.d1 h/1", 0);
    run.assert_settled();
    run.write(&disk(1)).apply();
    assert_eq!(mock.object(HOST)["disk_ids"], json!([1]));

    // An answer that is not the parent says nothing of its members.
    mock.script(|_, _| Some(Reply::new(200, json!({ "message": "Try again later." }))));
    assert_says(&run.run("plan", 1), &["The response has no `disk_ids`"]);
}

#[test]
fn a_job_is_awaited_and_a_detach_that_names_nobody_spares_a_successor() {
    let (run, mock) = start(TERRAFORM);
    let rack = |id: &str| {
        format!(
            r#"resource "yard_host_assignment" "a" {{; host_id = "h"; rack_id = "{id}"; lifecycle {{ create_before_destroy = true }}; }}"#
        )
    };
    run.write(&rack("bad")).apply_fails(&["failed"]);
    run.write(&rack("r1")).apply();
    run.write(&rack("r2"))
        .apply_fails(&["would displace another"]);
    hold(
        &mock,
        json!({ "id": "h", "name": "a", "rack": { "id": "r2" } }),
    );
    run.run("destroy -auto-approve -refresh=false", 0);
    assert_eq!(mock.object(HOST)["rack"]["id"], "r2");
    run.run("import yard_host_assignment.a h/r2", 0);
    run.destroy();
    assert_eq!(mock.last("POST").json(), json!({ "type": "unassign" }));
    assert_eq!(mock.object(HOST)["rack"], Json::Null);
}

#[test]
fn the_mock_takes_each_kind_of_attachment() {
    let run = Run::served(TERRAFORM, "yard", DOCUMENT, "");
    let said = shell(&run.module.folder.join("project"), "tfsmith test", true);
    assert_says(&said, &["4 passed"]);
}

#[test]
fn a_parent_that_can_set_its_members_leaves_them_to_the_attachment() {
    let settable = DOCUMENT.replace("readOnly: true, items", "example: [7], items");
    for (required, is_set) in [("[name]", false), ("[name, disk_ids]", true)] {
        let document = settable.replace("required: [name]", &format!("required: {required}"));
        let run = Run::served(TERRAFORM, "yard", &document, "");
        let said = shell(
            &run.module.folder.join("project"),
            "tfsmith test host_disk; cat */docs/resources/host_disk.md */examples/resources/yard_host/resource.tf",
            true,
        );
        assert_says(
            &said,
            &["2 passed", "Leave `disk_ids` of `yard_host` unset"],
        );
        assert_eq!(said.contains("disk_ids = var.disk_ids"), is_set, "{said}");
    }
}
