//! Providers that tfsmith serves from their code specification.

use serde_json::json;
use tfsmith_runtime::session::{Object, Session};
use xtask::tools::{Cli, TERRAFORM};

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_same_tables, assert_says, build, shell};

in_both!(state_written_by_either_opens_in_the_other);

#[test]
fn served_and_compiled_tables_are_equal() {
    let snapshots = std::fs::read_dir(xtask::root().join("tests/snapshots")).unwrap();
    let mut crates: Vec<_> = snapshots
        .map(|entry| entry.unwrap().path().join("provider"))
        .filter(|folder| folder.exists())
        .collect();
    assert!(crates.len() >= 6);
    build("tests/snapshots");
    // The examples that are generated from a server's document are compared when it starts.
    for name in ["hashicups", "postgres"] {
        let folder = format!("examples/{name}/provider");
        build(&folder);
        crates.push(xtask::root().join(folder));
    }
    crates.iter().for_each(|folder| assert_same_tables(folder));
}

fn lab_document() -> String {
    std::fs::read_to_string(xtask::root().join("tests/snapshots/lab/openapi.yaml")).unwrap()
}

fn lab(mock: &Mock) -> Session {
    let file = xtask::root().join("tests/snapshots/lab/provider/provider_code_spec.json");
    let spec = tfsmith::spec::load(&file).unwrap();
    let session = Session::new(tfsmith::serve::provider(&spec, "1.0.0")).unwrap();
    let settings = json!({ "endpoint": mock.url });
    session.configure(&settings).into_result().unwrap();
    session
}

#[test]
fn a_session_takes_an_object_through_its_life() {
    let mock = Mock::start();
    let session = lab(&mock);
    let (first, second) = (json!({ "name": "a" }), json!({ "name": "b" }));
    let made = session.create("widget", &first).into_result().unwrap();
    assert_eq!(mock.state().store.objects["/widgets/1"]["name"], "a");
    let plan = session.plan("widget", &made, &first).value.unwrap();
    assert_eq!(plan.planned, made.state);

    let changed = session
        .update("widget", &made, &second)
        .into_result()
        .unwrap();
    assert_eq!(mock.state().store.objects["/widgets/1"]["name"], "b");
    assert_eq!(session.read("widget", &changed).value.state, changed.state);
    let imported = session.import("widget", "1").into_result().unwrap();
    assert_eq!(
        session
            .read("widget", &imported)
            .value
            .state
            .get("name")
            .as_str(),
        Some("b")
    );

    assert!(
        session
            .delete("widget", &changed)
            .into_result()
            .unwrap()
            .state
            .is_null()
    );
    assert_eq!(mock.state().store.objects.len(), 0);
    assert!(
        session
            .read("widget", &changed)
            .into_result()
            .unwrap()
            .state
            .is_null()
    );
}

#[test]
fn a_session_checks_a_configuration_and_keeps_what_a_failed_create_made() {
    let mock = Mock::start();
    let session = lab(&mock);
    let refused = session.create("widget", &json!({}));
    assert!(refused.errors[0].to_string().contains("`name` is required"));
    assert_eq!(
        (refused.value, mock.requests("").len()),
        (Object::default(), 0)
    );

    mock.script(|request, _| {
        request
            .line
            .starts_with("GET")
            .then(|| Reply::new(400, "no"))
    });
    let failed = session.create("widget", &json!({ "name": "a" }));
    assert!(!failed.errors.is_empty() || !failed.warnings.is_empty());
    assert_eq!(failed.value.state.get("id").to_text().as_deref(), Some("1"));
}

#[test]
fn with_only_tfsmith_and_terraform_on_path_a_document_is_applied_and_tested() {
    let (folder, mock) = (tempfile::tempdir().unwrap(), Mock::start());
    let script = format!(
        r#"cp {:?} .
        printf 'resource "acme_widget" "a" {{\n name = "a"\n}}' > main.tf
        PATH=$(dirname "$(command -v tfsmith)"):$(dirname "$(command -v terraform)")
        unset CARGO
        tfsmith gen openapi.yaml --name acme
        ACME_ENDPOINT={} tfsmith dev -- terraform apply -auto-approve
        tfsmith test widget --spec openapi.yaml"#,
        xtask::root().join("tests/snapshots/lab/openapi.yaml"),
        mock.url
    );
    assert_says(
        &shell(folder.path(), &script, true),
        &["Serving", "1 added", "acme_widget ok ok"],
    );
    assert_eq!(mock.state().store.objects["/widgets/1"]["name"], "a");
}

fn state_written_by_either_opens_in_the_other(cli: Cli) {
    let mut states = Vec::new();
    for is_served_first in [true, false] {
        let mock = Mock::start();
        // A respelling goes into private state, and JSON in the server's order must not go into state.
        mock.script(|request, store| {
            let reply = store.serve(request);
            let object = store.objects.get_mut("/widgets/1")?;
            object["name"] = object["name"].as_str()?.to_uppercase().into();
            object["extra"] = json!({ "z": 1, "a": { "y": 2, "b": 3 } });
            (!request.line.starts_with("GET")).then_some(reply)
        });
        let mut served = Run::served(cli, "lab", &lab_document(), "");
        served.module.set("LAB_ENDPOINT", &mock.url);
        let mut runs = [Run::lab_in(cli, &mock), served];
        if is_served_first {
            runs.reverse();
        }
        let [first, second] = runs;
        let config = |name| format!(r#"resource "lab_widget" "a" {{; name = "{name}"; }}"#);
        first.write(&config("a")).apply();
        states.push(first.instance("lab_widget.a"));
        second.file("terraform.tfstate", &first.read("terraform.tfstate"));
        second.write(&config("a")).assert_settled();
        second.write(&config("b")).apply();
        first.file("terraform.tfstate", &second.read("terraform.tfstate"));
        first.write(&config("b")).assert_settled();
    }
    assert_eq!(states[0], states[1]);
    assert_eq!(
        states[0]["attributes"]["extra"]["value"],
        serde_json::json!({ "a": { "b": 3, "y": 2 }, "z": 1 })
    );
}

#[test]
fn a_served_provider_follows_gen() {
    let run = Run::served(TERRAFORM, "acme", &lab_document(), "");
    run.write(r#"resource "acme_widget" "a" {; name = "a"; weight = 1; }"#);
    assert_says(&run.run("validate", 1), &["weight"]);
    let script = "sed -i.old 's/^        ratio:/        weight: { type: number }\\n&/' openapi.yaml; tfsmith gen";
    shell(&run.module.folder.join("project"), script, true);
    run.run("validate", 0);
}
