//! Write-only arguments, ephemeral resources, identity, lists, actions and moves.

use std::io::Read;

use serde_json::{Value as Json, json};
use xtask::tools::Cli;

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says};

in_both!(
    a_write_only_value_is_sent_and_never_stored,
    a_lease_is_renewed_closed_and_never_stored,
    state_moves_to_a_renamed_type
);

/// Applies through a saved plan, and searches that and the state for `secret`.
fn apply_without_storing(run: &Run, secret: &str) {
    run.run("plan -out=plan", 0);
    let mut plan =
        zip::ZipArchive::new(std::fs::File::open(run.module.folder.join("plan")).unwrap()).unwrap();
    let mut stored = Vec::new();
    (0..plan.len()).for_each(|index| {
        _ = plan
            .by_index(index)
            .unwrap()
            .read_to_end(&mut stored)
            .unwrap()
    });
    assert!(!run.run("apply plan", 0).contains(secret));
    stored.extend(run.read("terraform.tfstate").bytes());
    // This one refreshes.
    run.apply();
    stored.extend(run.read("terraform.tfstate").bytes());
    assert!(!String::from_utf8_lossy(&stored).contains(secret));
    run.assert_settled();
}

fn a_write_only_value_is_sent_and_never_stored(cli: Cli) {
    // This server is careless enough to give secrets back.
    let mock = Mock::start();
    let mut run = Run::lab_in(cli, &mock);
    let widget = |name: &str, version: &str| {
        format!(
            r#"variable "s" {{ ephemeral = true }}
            resource "lab_widget" "w" {{; name = "{name}"; password_wo = var.s; {version}
            users = [{{ name = "a", token_wo = "${{var.s}}-a" }}, {{ name = "b", token = "plain" }}]; }}"#
        )
    };
    run.module.set("TF_VAR_s", "s3cret-1");
    apply_without_storing(run.write(&widget("a", "")), "s3cret");
    assert_eq!(mock.object("/widgets/1")["password"], "s3cret-1");
    assert_eq!(
        mock.object("/widgets/1")["users"],
        json!([{ "name": "a", "token": "s3cret-1-a" }, { "name": "b", "token": "plain" }])
    );

    run.module.set("TF_VAR_s", "s3cret-2");
    run.assert_settled();
    apply_without_storing(run.write(&widget("b", "")), "s3cret");
    assert_eq!(mock.object("/widgets/1")["password"], "s3cret-1");
    apply_without_storing(run.write(&widget("b", "password_wo_version = 2")), "s3cret");
    assert_eq!(mock.object("/widgets/1")["password"], "s3cret-2");

    mock.state().store.objects.get_mut("/widgets/1").unwrap()["users"] =
        json!([{ "name": "c", "token": "s3cret-3" }]);
    run.run("apply -refresh-only -auto-approve", 0);
    assert!(!run.read("terraform.tfstate").contains("s3cret"));

    run.write(r#"resource "lab_widget" "w" {; name = "b"; password = "x"; password_wo = "y"; users = [{ name = "a" }]; }"#)
        .apply_fails(&["at most one of `password`, `password_wo`", "exactly one of `token`, `token_wo`"]);
    run.write(r#"resource "lab_widget" "w" { name = "b" }"#)
        .settle();
    assert_eq!(mock.object("/widgets/1")["password"], Json::Null);
}

fn a_lease_is_renewed_closed_and_never_stored(cli: Cli) {
    let mock = Mock::start();
    let run = Run::lab_in(cli, &mock);
    let mut is_renewed = false;
    mock.script(move |request, store| match &*request.line {
        "POST /leases" => Some(Reply::new(
            201,
            json!({ "id": request.repeat, "token": "s3cret", "ttl": 1 }),
        )),
        // The create lasts until the apply's lease is renewed, however busy the machine is.
        "POST /widgets" if !is_renewed => Some(Reply::new(429, "").header("Retry-After", "1")),
        "POST /widgets" => Some(store.serve(request)),
        "POST /leases/1/renew" => {
            is_renewed = true;
            Some(Reply::new(204, ""))
        }
        line => line.contains("/leases/").then(|| Reply::new(204, "")),
    });
    run.write(r#"ephemeral "lab_lease" "l" {}; resource "lab_widget" "w" {; name = "a"; password_wo = ephemeral.lab_lease.l.token; }"#);
    apply_without_storing(&run, "s3cret");
    assert_eq!(mock.object("/widgets/1")["password"], "s3cret");
    assert!(!mock.requests("POST /leases/1/renew").is_empty());
    let opened = mock
        .requests("POST /leases")
        .iter()
        .filter(|request| request.line == "POST /leases")
        .count();
    assert_eq!(mock.requests("DELETE /leases/").len(), opened);
}

fn state_moves_to_a_renamed_type(cli: Cli) {
    let mock = Mock::start();
    let run = Run::lab_in(cli, &mock);
    run.write(r#"resource "lab_form" "x" {; name = "a"; note = "n"; }"#)
        .apply();
    let object = mock.object("/forms/1");
    mock.state()
        .store
        .objects
        .insert("/merges/1".into(), object);
    let moved = |to: &str| {
        format!(
            r#"moved {{; from = lab_form.x; to = {to}.x; }}; resource "{to}" "x" {{ name = "a" }}"#
        )
    };
    run.write(&moved("lab_gadget"))
        .apply_fails(&["cannot be moved here from `lab_form`"]);
    // The note is cleared only if the private data, which says that it was set, moves too.
    assert_says(
        &run.write(&moved("lab_merge")).settle(),
        &["0 added, 1 changed, 0 destroyed"],
    );
    assert_eq!(mock.object("/merges/1"), json!({ "id": "1", "name": "a" }));
}

#[test]
fn an_object_is_imported_by_its_identity() {
    let (run, mock) = Run::lab();
    mock.state()
        .store
        .objects
        .insert("/shelves/a%2Fb/notes/n".into(), json!({ "name": "n" }));
    let identity = r#"region = "r"; tenant = "t"; shelf = "a/b"; name = "n""#;
    run.write(&format!(r#"import {{; to = lab_shelf_note.n; identity = {{; {identity}; }}; }}; resource "lab_shelf_note" "n" {{; {identity}; }}"#));
    assert_says(&run.settle(), &["1 imported, 0 added, 0 changed"]);
    assert_eq!(
        run.instance("lab_shelf_note.n")["identity"],
        json!({ "region": "r", "tenant": "t", "shelf": "a/b", "name": "n" })
    );
}

#[test]
fn a_query_over_pages_gives_configuration_that_imports_all_and_plans_nothing() {
    let (run, mock) = Run::lab();
    for id in 1..=7 {
        let object = json!({ "id": id.to_string(), "name": format!("m{id}"), "note": "", "labels": { "a": "${b}" } });
        mock.state()
            .store
            .objects
            .insert(format!("/merges/{id}"), object);
    }
    mock.script(|request, _| {
        let page = request
            .line
            .strip_prefix("GET /merges")
            .filter(|rest| !rest.starts_with('/'))?
            .strip_prefix("?page=")
            .map_or(1, |page| page.parse().unwrap());
        Some(Reply::new(
            200,
            (1..=7)
                .skip(3 * (page - 1))
                .take(3)
                .map(|id| json!({ "id": id, "name": format!("m{id}") }))
                .collect::<Json>(),
        ))
    });
    run.file(
        "all.tfquery.hcl",
        "list \"lab_merge\" \"all\" {\n provider = lab\n}",
    );
    assert_says(
        &run.run("query -generate-config-out=generated.tf", 0),
        &["id=7", "m7"],
    );
    assert_says(&run.settle(), &["7 imported, 0 added, 0 changed"]);
    assert_says(&run.read("generated.tf"), &["$${b}"]);
}

#[test]
fn an_action_tells_of_its_job_and_fails_with_it() {
    let (run, mock) = Run::lab();
    mock.script(|request, _| match (&*request.line, request.repeat) {
        ("POST /widgets/1/reboot", _) => Some(Reply::new(202, "").header("Location", "/jobs/1")),
        ("GET /jobs/1", 0) => Some(Reply::new(
            200,
            json!({ "status": "running", "progress": "40%" }),
        )),
        ("GET /jobs/1", 1) => Some(Reply::new(200, json!({ "status": "done" }))),
        ("GET /jobs/1", _) => Some(Reply::new(
            200,
            json!({ "status": "failed", "message": "no power" }),
        )),
        _ => None,
    });
    run.write(r#"resource "lab_widget" "w" { name = "a" }; action "lab_widget_reboot" "r" {; config {; widget_id = lab_widget.w.id; hard = true; }; }"#).apply();
    let invoke = "apply -auto-approve -invoke=action.lab_widget_reboot.r";
    assert_says(
        &run.run(invoke, 0),
        &["Sending POST /widgets/{id}/reboot", "running, 40%"],
    );
    assert_eq!(
        mock.last("POST /widgets/1/reboot").json(),
        json!({ "hard": true })
    );
    assert_says(&run.run(invoke, 1), &["no power"]);
}
