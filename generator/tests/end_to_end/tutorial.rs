//! Follows `docs/tutorial.md`, runs the workflows of the project that it makes, and then breaks a
//! hook as a change in the API would.

use std::fs;
use std::net::TcpListener;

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
    let folder = folder.path();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    drop(listener);
    let page = fs::read_to_string(xtask::root().join("docs/tutorial.md")).unwrap();
    let page = page.replace("18080", &port);
    // A step that fails must not leave the mock running.
    let cleanup = "trap 'kill %1 2>/dev/null || true' EXIT\n";
    let output = shell(
        folder,
        &(runner.preamble() + cleanup + &script(&page)),
        true,
    );
    assert_output_is_real(&page, &output);
    let committed = shell(folder, "git ls-files", true);
    for ignored in ["tfstate", "dist/", ".terraform/", "tfrc"] {
        assert!(!committed.contains(ignored), "{committed}");
    }
    workflows::assert_all_pass(&runner, folder);

    let document = fs::read_to_string(folder.join("openapi.yaml")).unwrap();
    let changed = document.replace("color:", "shade:");
    fs::write(folder.join("openapi.yaml"), changed).unwrap();
    let said = shell(folder, "tfsmith gen --accept-breaking; tfsmith dev", false);
    assert_says(&said, &["src/hooks/product.rs", "COLOR"]);

    let fresh = "rm terraform-provider-shop/src/hooks/product.rs; tfsmith gen
        cd terraform-provider-shop; cargo fmt --check; cargo test";
    let said = shell(folder, fresh, true);
    assert_says(&said, &["values_that_are_not_known_yet_are_valid ... ok"]);
}
