//! `tfsmith test`.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::mock::{Mock, Reply};
use crate::support::{assert_says, build, shell};

#[test]
fn it_passes_on_hashicups_and_fails_on_a_provider_that_is_broken() {
    let (folder, root) = (tempfile::tempdir().unwrap(), xtask::root().display());
    let hook = "
        use tfsmith_runtime::rest::*;
        pub fn hooks() -> impl Hooks { Broken }
        struct Broken;
        #[tfsmith_runtime::async_trait]
        impl Hooks for Broken {
            type Model = ();
            async fn before_request(&self, call: &Call<'_, ()>, request: &mut Request) -> tfsmith_runtime::Result<()> {
                if let (Stage::Update, Some(body)) = (call.stage, request.body_mut()) { body[0][\"quantity\"] = \"many\".into() }
                Ok(())
            }
        }";
    std::fs::write(folder.path().join("broken.rs"), hook).unwrap();
    build("examples/hashicups/provider");
    assert_says(
        &shell(
            &xtask::root().join("examples/hashicups"),
            "tfsmith test --no-gen",
            true,
        ),
        &["hashicups_order ok ok ok ok ok ok ok"],
    );
    let script = format!(
        "printf 'name: broken\\nspec: {root}/examples/hashicups/openapi.json\\nruntime: {{ path: {root}/runtime }}\\nhooks: [order]' > tfsmith.yaml
        tfsmith gen; cp broken.rs terraform-provider-broken/src/hooks/order.rs; tfsmith test --junit results.xml"
    );
    assert_says(
        &shell(folder.path(), &script, false),
        &[
            "broken_order ok ok FAILED - -",
            "body[0].quantity cannot be",
        ],
    );
    assert_says(
        &std::fs::read_to_string(folder.path().join("results.xml")).unwrap(),
        &["failures=\"1\"", "<failure message=\"update failed\">"],
    );
}

fn live(mock: &Mock, temporary: &std::path::Path, arguments: &str) -> Command {
    build("tests/snapshots");
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsmith"));
    command
        .args(["test", "--live", "--no-gen", "--cli"])
        .arg(xtask::tools::OPENTOFU.get().unwrap())
        .args(arguments.split(' '));
    command
        .current_dir(xtask::root().join("tests/snapshots/lab"))
        .env("LAB_ENDPOINT", &mock.url)
        .env("TMPDIR", temporary);
    xtask::forget_package(command.env("CARGO_TARGET_DIR", xtask::providers_target()));
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0);
    command
}

fn failure(output: std::process::Output) -> String {
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(1), "{text}");
    text
}

#[test]
fn live_asks_first_and_cleans_up_after_ctrl_c() {
    let (mock, temporary) = (Mock::start(), tempfile::tempdir().unwrap());
    assert_says(
        &failure(live(&mock, temporary.path(), "widget").output().unwrap()),
        &["resource \"lab_widget\" \"example\"", "nothing was created"],
    );
    assert_eq!(mock.requests("").len(), 0);

    mock.script(|request, _| {
        (request.line == "GET /widgets/1" && request.repeat == 0)
            .then(|| Reply::new(200, json!({})).after(600))
    });
    let mut test = live(&mock, temporary.path(), "widget --yes")
        .spawn()
        .unwrap();
    mock.await_request(&mut test, "GET /widgets/1");
    xtask::run(Command::new("kill").args(["-INT", "--", &format!("-{}", test.id())])).unwrap();
    assert_says(
        &failure(test.wait_with_output().unwrap()),
        &["was interrupted"],
    );
    assert_eq!(mock.state().store.objects.len(), 0);
}

#[test]
fn live_points_to_the_probe_and_names_what_it_could_not_remove() {
    let (mock, temporary) = (Mock::start(), tempfile::tempdir().unwrap());
    mock.script(
        |request, _| match request.line.split('/').take(2).collect::<String>().as_str() {
            "PUT widgets" => Some(Reply::new(204, "")),
            "DELETE merges" => Some(Reply::new(403, "not yours")),
            _ => None,
        },
    );
    let text = failure(
        live(&mock, temporary.path(), "widget merge --yes")
            .output()
            .unwrap(),
    );
    assert_says(
        &text,
        &[
            "`tfsmith probe` can learn how",
            "not yours",
            "could not be removed: lab_merge.example",
        ],
    );
}

#[test]
fn a_provider_that_is_blind_to_drift_fails() {
    let (folder, root) = (tempfile::tempdir().unwrap(), xtask::root().display());
    let script = format!(
        "printf 'name: blind\\nspec: {root}/examples/hashicups/openapi.json\\nresources: {{ order: {{ attributes: {{ items: {{ readable: false }} }} }} }}' > tfsmith.yaml
        tfsmith gen; tfsmith test"
    );
    assert_says(
        &shell(folder.path(), &script, false),
        &[
            "blind_order ok ok ok ok FAILED - -",
            "does not show in the plan",
        ],
    );
}

#[test]
fn the_mock_keeps_jobs_apart_and_words_a_404_as_the_document_does() {
    let collections = ["disks", "hosts", "racks"].map(|name| {
        format!(
            "
  /{name}: {{ post: {{ requestBody: *thing, responses: {{ '200': *job }} }} }}
  /{name}/{{id}}: {{ parameters: *id, get: {{ responses: {{ '200': *thing, '404': *fault }} }}, delete: {{}} }}"
        )
    });
    let document = r##"
openapi: 3.0.3
components:
  schemas:
    Operation: { properties: { id: { type: string }, state: { type: string, enum: [pending, success, failure] } } }
x-parts:
  - &job { content: { application/json: { schema: { $ref: "#/components/schemas/Operation" } } } }
  - &thing { content: { application/json: { schema: { properties: { id: { type: string, readOnly: true }, name: { type: string } } } } } }
  - &fault { content: { application/json: { schema: { required: [title, detail] } } } }
  - &id [{ name: id, in: path, required: true, schema: { type: string } }]
paths:
  /operations/{id}: { parameters: *id, get: { responses: { "200": *job } } }"##;
    let folder = tempfile::tempdir().unwrap();
    let document = document.to_owned() + &collections.concat();
    std::fs::write(folder.path().join("openapi.yaml"), document).unwrap();
    let script = "printf 'name: yard\\nspec: openapi.yaml' > tfsmith.yaml
        tfsmith gen; tfsmith explain disk; tfsmith test";
    let said = shell(folder.path(), script, true);
    assert_says(&said, &["GET /operations/{id}", "3 passed"]);
}
