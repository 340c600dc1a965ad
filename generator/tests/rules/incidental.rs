//! What is left out unless it is asked for, and who gets a plain name.

use crate::support::{Project, Rule};

const TOYS: &str = "pets; GET /pets/{id}/toys -> [{id: string}]";
const VERSIONS: &str = "Role = {id: string readOnly, name: string}
    POST /v1/roles Role -> 201 Role; GET /v1/roles/{id} -> Role; DELETE /v1/roles/{id}
    POST /v2/roles Role -> 201 Role; GET /v2/roles/{id} -> Role; DELETE /v2/roles/{id}";
const DEPRECATED: &str = r#"raw: {paths: {"/v1/roles": {post: {deprecated: true}}, "/v1/roles/{id}": {get: {deprecated: true}, delete: {deprecated: true}}}}"#;

fn names(lines: &str, section: &str) -> Vec<String> {
    let spec = Project::new(lines).spec();
    let all = spec[section].as_array().unwrap().iter();
    all.map(|thing| thing["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn view_of_parent() {
    Rule("view_of_parent")
        .leaves_out(
            TOYS,
            "GET /pets/{id}/toys",
            "the operation reads another view",
        )
        .near_miss("GET /pets/{id}/toys/{toy} -> {id: string}");
    let credentials = "pets; GET /pets/{id}/credentials -> {token: string}";
    assert_eq!(names(credentials, "data_sources").len(), 3);
}

#[test]
fn record_of_activity() {
    Rule("record_of_activity")
        .leaves_out(
            "pets; Event = {id: string}; GET /events -> [Event]; GET /events/{id} -> Event",
            "GET /events",
            "the operation reads events",
        )
        .near_miss("POST /events {name: string} -> 201 Event; DELETE /events/{id}");
}

#[test]
fn deprecated_twin() {
    Rule("deprecated_twin")
        .leaves_out(
            &format!("{VERSIONS}; {DEPRECATED}"),
            "POST /v1/roles",
            "the operation is deprecated",
        )
        .near_miss("-POST /v2/roles");
}

#[test]
fn what_is_left_out_comes_back_when_asked_for() {
    assert_eq!(names(TOYS, "data_sources"), ["pet", "pets"]);
    for line in [
        "config: {include: {names: ['*']}}",
        "config: {include: {paths: [/pets]}}",
        "config: {data_sources: {toys: {}}}",
        "published: {include: {names: ['*']}}",
    ] {
        let found = names(&format!("{TOYS}; {line}"), "data_sources");
        assert_eq!(found, ["pet", "pets", "toys"], "{line}");
    }
}

#[test]
fn the_plain_name_goes_to_the_current_version() {
    assert_eq!(names(VERSIONS, "resources"), ["role_v1", "role_v2"]);
    let both = format!("{VERSIONS}; {DEPRECATED}; config: {{include: {{names: ['*']}}}}");
    assert_eq!(names(&both, "resources"), ["role", "role_v1"]);
}

#[test]
fn request_switch() {
    Rule("request_switch")
        .check(
            "pets; New = {name!: string, validateOnly: bool}",
            "pet.left_out: validate_only",
        )
        .near_miss("Pet = {id: string, name: string, validateOnly: bool}");
}
