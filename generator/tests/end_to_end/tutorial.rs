//! Follows `docs/tutorial.md`, and then breaks a hook as a change in the API would.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::assert_says;

/// Its `sh` blocks, with each other block written to the file that its first line names.
fn script(page: &str) -> String {
    let steps =
        page.split("```")
            .skip(1)
            .step_by(2)
            .map(|block| match block.split_once('\n').unwrap() {
                ("sh", commands) => commands.to_owned(),
                (_, file) => {
                    let (title, content) = file.split_once('\n').unwrap();
                    let redirect = if title.contains("append to") {
                        ">>"
                    } else {
                        ">"
                    };
                    format!(
                        "cat {redirect} {} <<'END'\n{content}END\n",
                        title.rsplit(' ').next().unwrap()
                    )
                }
            });
    steps.collect()
}

/// Runs a script with `tfsmith` and `terraform` on PATH, and gives all that it printed.
pub fn shell(folder: &Path, script: &str, succeeds: bool) -> String {
    let programs = [
        env!("CARGO_BIN_EXE_tfsmith").into(),
        xtask::tools::TERRAFORM.get().unwrap(),
    ];
    let [tfsmith, terraform] = programs
        .each_ref()
        .map(|program| program.parent().unwrap().display());
    let mut bash = Command::new("bash");
    bash.args(["-euc", script]).current_dir(folder).env(
        "PATH",
        format!("{tfsmith}:{terraform}:{}", std::env::var("PATH").unwrap()),
    );
    bash.env("CARGO_TARGET_DIR", xtask::providers_target())
        .env("CHECKPOINT_DISABLE", "1")
        .env("TF_CLI_CONFIG_FILE", folder.join("none.tfrc"));
    xtask::forget_package(&mut bash);
    let output = bash.env("TF_CLI_ARGS", "-no-color").output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.success(), succeeds, "{text}");
    text
}

#[test]
fn the_tutorial_works_and_a_field_that_leaves_the_api_breaks_its_hook() {
    let (folder, server) = (
        tempfile::tempdir().unwrap(),
        hashicups_server::Server::start(0).unwrap(),
    );
    let (folder, read) = (folder.path(), |path| {
        fs::read_to_string(xtask::root().join(path)).unwrap()
    });
    let document = read("examples/hashicups/openapi.json");
    fs::write(folder.join("openapi.json"), &document).unwrap();
    let text = shell(
        folder,
        &script(&read("docs/tutorial.md")).replace("http://127.0.0.1:19090", &server.url()),
        true,
    );
    assert_says(&text, &["1 added", "No changes", "1 destroyed"]);

    let hook = read("examples/hashicups/provider/src/hooks/order.rs");
    fs::write(
        folder.join("terraform-provider-shop/src/hooks/order.rs"),
        hook,
    )
    .unwrap();
    shell(folder, "tfsmith hook order; tfsmith dev", true);
    fs::write(
        folder.join("openapi.json"),
        document.replace("\"coffee\"", "\"drink\""),
    )
    .unwrap();
    let text = shell(folder, "tfsmith gen --accept-breaking; tfsmith dev", false);
    assert_says(&text, &["src/hooks/order.rs", "COFFEE"]);
}
