//! Follows `docs/tutorial.md`, and then breaks a hook as a change in the API would.

use std::fs;

use crate::support::{assert_says, shell};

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
