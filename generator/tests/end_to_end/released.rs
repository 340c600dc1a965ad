//! The hooks, the hand-written provider and the state of release 0.1.0, with today's code.

use std::fs;
use std::path::PathBuf;
use std::sync::Once;

use serde_json::Value as Json;
use xtask::tools::Cli;

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, shell};

in_both!(its_state_plans_no_change);

fn recorded() -> PathBuf {
    xtask::root().join("tests/released/0.1.0")
}

fn read(name: &str) -> String {
    fs::read_to_string(recorded().join(name)).unwrap()
}

fn build() {
    static BUILT: Once = Once::new();
    BUILT.call_once(|| {
        // The folder is the same each time, so that Cargo reuses what it compiled.
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("released");
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        shell(&folder, &format!("cp -R {:?}/. .", recorded()), true);
        let runtime = format!("{:?}", xtask::root().join("runtime"));
        let config = read("tfsmith.yaml").replace("../../../../runtime", &runtime);
        fs::write(folder.join("tfsmith.yaml"), config).unwrap();
        shell(&folder, "tfsmith gen; cd provider; cargo build", true);
    });
}

/// It answers reads as the API did when the state was recorded.
fn api() -> Mock {
    let (mock, objects) = (Mock::start(), read("objects.json").parse::<Json>().unwrap());
    mock.script(move |request, _| {
        let (start, query) = request.line.split_once('?').unwrap_or((&request.line, ""));
        let is_later_page = query
            .split('&')
            .any(|pair| pair.starts_with("page=") && pair != "page=1");
        let body = match start {
            "POST /session" => r#"{"token": "a-session-token"}"#.to_owned(),
            "GET /bins" if is_later_page => "[]".to_owned(),
            "GET /bins" => format!("[{}, {}]", objects["/bins/b1"], objects["/bins/b2"]),
            _ => objects.get(start.strip_prefix("GET ")?)?.to_string(),
        };
        Some(Reply::new(200, body).header("Content-Type", "application/json"))
    });
    mock
}

fn its_state_plans_no_change(cli: Cli) {
    build();
    let (mock, mut run) = (api(), Run::new(cli, "example.com/tests/depot"));
    run.module.set("DEPOT_ENDPOINT", &mock.url);
    let depot = run.read("cli.tfrc");
    let line = depot.lines().find(|line| line.contains("/depot")).unwrap();
    let both = format!(
        "{line}\n{}",
        line.replacen("tests/depot", "tests/ledger", 1)
    );
    run.file("cli.tfrc", &depot.replace(line, &both));
    run.file("versions.tf", "");
    run.file("main.tf", &read("main.tf"));

    for state in ["earlier.state.json", "current.state.json"] {
        run.file("terraform.tfstate", &read(state));
        run.assert_settled();
    }
    assert!(!mock.requests("GET /bins/b1?hooked=yes").is_empty());
    // What today's provider stores from it settles too.
    run.run("apply -refresh-only -auto-approve", 0);
    run.assert_settled();

    // Without its private data the same state shows drift, so that data was understood.
    let mut state: Json = read("current.state.json").parse().unwrap();
    for resource in state["resources"].as_array_mut().unwrap() {
        resource["instances"][0]
            .as_object_mut()
            .unwrap()
            .remove("private");
    }
    run.file("terraform.tfstate", &state.to_string());
    run.assert_plans(&[
        "depot_bin.made will be updated",
        "ledger_entry.first will be created",
    ]);
}
