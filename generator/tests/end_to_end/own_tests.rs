//! What `cargo test` does in a generated crate.

use std::fs;
use std::panic::catch_unwind;
use std::path::PathBuf;

use tfsmith_runtime::testing::assert_schema;

use crate::support::mock::Mock;
use crate::support::{assert_says, build};

fn built(name: &str) -> (PathBuf, PathBuf) {
    build("tests/snapshots");
    (
        xtask::providers_target().join(format!("debug/terraform-provider-{name}")),
        xtask::root().join(format!("tests/snapshots/{name}/provider/tests/schema")),
    )
}

#[test]
fn each_provider_serves_the_schema_that_gen_wrote() {
    for name in ["lab", "names", "patterns", "shapes", "split", "swagger"] {
        let (binary, folder) = built(name);
        let had_hooks = folder.join("hooks.txt").exists();
        assert_schema(binary, &folder);
        assert_eq!(folder.join("hooks.txt").exists(), had_hooks, "{name}");
    }
}

#[test]
fn another_schema_fails_and_is_shown() {
    let ((binary, own), folder) = (built("lab"), tempfile::tempdir().unwrap());
    let failure = || {
        let panic = catch_unwind(|| assert_schema(&binary, folder.path())).unwrap_err();
        *panic.downcast::<String>().unwrap()
    };
    let generated = fs::read_to_string(own.join("generated.txt")).unwrap();
    let write = |name, text: String| fs::write(folder.path().join(name), text).unwrap();
    let line = "resource widget.name: string, required";
    write(
        "generated.txt",
        generated.replace(line, "resource widget.name: bool"),
    );
    assert_says(
        &failure(),
        &["- resource widget.name: bool", &format!("+ {line}")],
    );

    // What hooks add is recorded once, and is then held to.
    write("generated.txt", generated.replace('\n', "\r\n"));
    assert_schema(&binary, folder.path());
    let recorded = fs::read_to_string(folder.path().join("hooks.txt")).unwrap();
    assert_eq!(recorded, fs::read_to_string(own.join("hooks.txt")).unwrap());
    write("hooks.txt", recorded + "+ function lost() string\n");
    assert_says(&failure(), &["- function lost() string"]);
}

#[test]
fn hooks_are_tested_without_a_cli() {
    let mock = Mock::start();
    build("tests/snapshots");
    let arguments = ["test", "--locked", "--bin", "terraform-provider-lab"];
    let mut cargo = xtask::provider_cargo("tests/snapshots", &arguments);
    let output = cargo.env("LAB_ENDPOINT", &mock.url).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_says(&text, &["ok. 2 passed"]);
    assert_eq!(mock.last("POST").json()["note"], "<n>");
}
