//! A server that fails in passing teaches nothing, and costs nobody an object.

use serde_json::{Value as Json, json};

use crate::{JOURNAL, Project, assert_says};

fn last_is(earlier: &[String], start: &str) -> bool {
    earlier.last().is_some_and(|own| own.starts_with(start))
}

fn yard() -> Project {
    let project = Project::new();
    project.write("openapi.yaml", include_str!("yard.yaml"));
    project
}

#[test]
fn a_failure_after_a_delete_is_no_sign_of_absence() {
    let project = Project::new();
    project.server.depot().fault = Some(|_, earlier| {
        let message = json!({"message": "the database is restarting"});
        last_is(earlier, "DELETE").then_some((507, message))
    });
    project.probe("crate", 0);
    assert_eq!(project.facts("GET /crates/{crate}")["gone"], Json::Null);
}

#[test]
fn a_failure_that_says_the_object_is_missing_is_one() {
    let project = Project::new();
    project.server.depot().fault = Some(|_, earlier| {
        let message = json!({"message": "this crate does not exist"});
        last_is(earlier, "DELETE").then_some((507, message))
    });
    project.probe("crate", 0);
    let gone = json!({"message": "this crate does not exist"});
    assert_eq!(project.facts("GET /crates/{crate}")["gone"], gone);
}
