//! The hooks in `tests/snapshots/lab/provider/src/hooks`.

use serde_json::json;

use crate::support::mock::Reply;
use crate::support::{Run, assert_says};

#[test]
fn each_hook_runs_where_it_says() {
    let (mut run, mock) = Run::lab();
    run.module.set("LAB_SIGNER", "me");
    let gadget =
        |name: &str| format!(r#"resource "lab_gadget" "g" {{; name = "{name}"; note = "n"; }}"#);
    assert_says(
        &run.write(&gadget("forbidden")).run("validate", 1),
        &["That name is taken", "line 2"],
    );

    run.write(&gadget("final")).apply();
    let create = mock.last("POST");
    assert_eq!(create.json(), json!({ "name": "final", "note": "<n>" }));
    assert_eq!(
        [create.header("x-stage"), create.header("x-signature")],
        ["Create", "me POST 29"]
    );

    run.run("state rm lab_gadget.g", 0);
    run.run("import lab_gadget.g urn:1", 0);
    assert_eq!(run.attributes("lab_gadget.g")["note"], "n");

    assert_says(
        &run.write(&gadget("other")).apply(),
        &["1 added, 0 changed, 1 destroyed"],
    );
    assert_eq!(mock.requests("GET /gadgets/1?unlock").len(), 1);

    mock.script(|_, _| Some(Reply::new(418, "")));
    run.assert_plans(&["1 to add"]);
}

#[test]
fn actions_and_ephemeral_resources_run_their_hooks() {
    let (run, mock) = Run::lab();
    mock.script(|_, _| Some(Reply::new(200, json!({ "id": "shared", "token": "t" }))));
    let reboot = |id: &str, status| {
        run.write(&format!(
            r#"action "lab_widget_reboot" "r" {{; config {{ widget_id = "{id}" }}; }}"#
        ))
        .run(
            "apply -auto-approve -invoke=action.lab_widget_reboot.r",
            status,
        )
    };
    assert_says(&reboot("vital", 1), &["That widget must stay up"]);
    reboot("all", 0);
    reboot("1", 0);
    run.write(r#"ephemeral "lab_lease" "l" {}"#).run("plan", 0);
    let requests = mock.requests("");
    let seen = requests
        .iter()
        .map(|request| [&request.line, request.header("x-stage")]);
    assert_eq!(
        seen.collect::<Vec<_>>(),
        [
            ["POST /reboots", ""],
            ["POST /widgets/1/reboot", "Invoke"],
            ["POST /leases", "Open"]
        ]
    );
}
