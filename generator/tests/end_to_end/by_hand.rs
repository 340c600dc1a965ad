//! Providers that have no OpenAPI document.

use crate::support::life::Life;
use crate::support::{assert_says, shell};

#[test]
fn a_new_provider_passes_its_own_test_and_its_docs_are_current() {
    let folder = tempfile::tempdir().unwrap();
    let script = "tfsmith new acme; cd terraform-provider-acme; cargo fmt --all --check; cargo test; cargo clippy --all-targets -- -D warnings
        terraform fmt -check -recursive examples; cp -r docs ../docs; tfsmith docs; diff -r docs ../docs
        rm -r tests; tfsmith new acme --out .; test ! -e tests";
    assert_says(&shell(folder.path(), script, true), &["1 passed"]);
}

#[test]
fn a_bucket_has_tags_and_is_destroyed_with_its_objects_only_by_force() {
    let mut life = Life::start("custom-s3");
    let tags = |life: &Life| life.server.send("GET", "/assets?tagging=", "").unwrap().1;
    life.edit("", "").settle();
    assert_says(&tags(&life), &["<Key>team</Key><Value>web</Value>"]);

    life.server
        .change("DELETE", "/assets?tagging=", "")
        .unwrap();
    life.run.assert_plans(&["1 to change"]);
    life.edit("web", "ops").settle();
    assert_says(&tags(&life), &["<Value>ops</Value>"]);

    life.run.run("state rm s3_bucket.assets", 0);
    life.run.apply_fails(&["exists already"]);
    life.run.file(
        "import.tf",
        "import {\n to = s3_bucket.assets\n identity = { name = \"assets\" }\n}",
    );
    assert_says(&life.run.settle(), &["1 imported, 0 added, 0 changed"]);

    life.server
        .change("PUT", "/assets/a/b.txt", "text")
        .unwrap();
    assert_says(&life.run.run("destroy -auto-approve", 1), &["not empty"]);
    life.edit("false", "true").apply();
    life.run.destroy();
    assert_eq!(life.server.send("GET", "/assets", "").unwrap().0, 404);
}
