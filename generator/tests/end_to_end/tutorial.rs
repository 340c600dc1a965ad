//! Follows `docs/tutorial.md`, runs the workflows of the project that it makes, and then breaks a
//! hook as a change in the API would.

use std::fs;

use crate::support::{assert_says, shell};
use crate::workflows::{self, Runner};

/// The language and the content of each block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.map(|block| block.split_once('\n').unwrap())
}

/// Its `sh` blocks, with each block of source written to the file that its first line names.
fn script(page: &str) -> String {
    let steps = blocks(page).map(|block| match block {
        ("sh", commands) => commands.to_owned(),
        ("text", _) => String::new(),
        (_, file) => {
            let (title, content) = file.split_once('\n').unwrap();
            let redirect = if title.contains("append to") {
                ">>"
            } else {
                ">"
            };
            let name = title.rsplit(' ').next().unwrap();
            format!("mkdir -p $(dirname {name}); cat {redirect} {name} <<'END'\n{content}END\n")
        }
    });
    format!("exec 2>&1\n{}", steps.collect::<String>())
}

/// Its `text` blocks are output, in order, in which `...` stands for anything.
fn assert_output_is_real(page: &str, output: &str) {
    let flat = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = &*flat(output);
    for (_, shown) in blocks(page).filter(|(language, _)| *language == "text") {
        for part in shown.split("...").map(flat) {
            let found = rest.split_once(&part);
            rest = found
                .unwrap_or_else(|| {
                    panic!("the tutorial shows {part:?}, which is not in:\n{output}")
                })
                .1;
        }
    }
}

#[test]
fn the_tutorial_gives_a_project_whose_workflows_pass() {
    let (folder, runner) = (tempfile::tempdir().unwrap(), Runner::new());
    let (folder, server) = (folder.path(), hashicups_server::Server::start(0).unwrap());
    let read = |path| fs::read_to_string(xtask::root().join(path)).unwrap();
    let document = read("examples/hashicups/openapi.json");
    fs::write(folder.join("openapi.json"), &document).unwrap();
    let page = read("docs/tutorial.md").replace("http://127.0.0.1:19090", &server.url());
    let output = shell(folder, &(runner.preamble() + &script(&page)), true);
    assert_output_is_real(&page, &output);
    let committed = shell(folder, "git ls-files", true);
    for ignored in ["tfstate", "dist/", ".terraform/", "tfrc"] {
        assert!(!committed.contains(ignored), "{committed}");
    }
    workflows::assert_all_pass(&runner, folder);

    let said = shell(
        folder,
        "tfsmith hook order; cd terraform-provider-shop; cargo fmt --check; cargo test",
        true,
    );
    assert_says(&said, &["values_that_are_not_known_yet_are_valid ... ok"]);
    let hook = read("examples/hashicups/provider/src/hooks/order.rs");
    fs::write(
        folder.join("terraform-provider-shop/src/hooks/order.rs"),
        hook,
    )
    .unwrap();
    let changed = document.replace("\"coffee\"", "\"drink\"");
    fs::write(folder.join("openapi.json"), changed).unwrap();
    let config = fs::read_to_string(folder.join("tfsmith.yaml")).unwrap();
    fs::write(
        folder.join("tfsmith.yaml"),
        config.replace("coffee:", "drink:"),
    )
    .unwrap();
    let said = shell(folder, "tfsmith gen --accept-breaking; tfsmith dev", false);
    assert_says(&said, &["src/hooks/order.rs", "COFFEE"]);
}
