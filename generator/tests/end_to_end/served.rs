//! Providers that tfsmith serves from their code specification.

use serde_json::json;
use tfsmith_runtime::session::{Object, Session};

use crate::support::mock::{Mock, Reply};
use crate::support::{assert_same_tables, build};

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
    assert_eq!(refused.errors[0].to_string(), "`name` is required");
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
