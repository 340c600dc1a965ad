//! Waits, deleted objects, and what a name does.

use serde_json::json;

use crate::support::{Project, Rule, named};

fn pet_with(property: &str) -> String {
    format!("pets; Pet = {{id: string readOnly, name!: string, {property}}}")
}

fn pet_in(values: &str) -> String {
    pet_with(&format!("status: string enum={values}"))
}

const ACTIONS: &str = "
    Action = {id: int, status: string enum=running|success|error}
    GET /actions/{id} -> Action";
const ENDS: &str =
    r#""always":true,"status":{"at":"status","done":["success"],"failed":["error"]}}"#;

#[test]
fn made_in_steps() {
    Rule("made_in_steps")
        .check(
            &pet_in("deleting|asleep|CREATING|create_failed|pending|active"),
            r#"pet.wait: {"at":"status","done":["active","asleep"],"failed":["create_failed"],"pending":["CREATING","pending"]}"#,
        )
        .near_miss("Change = {status: string}");
    // With no way to fail, `pending` may well wait for a person.
    Rule("made_in_steps")
        .check(
            &pet_with("status: {state: string enum=initializing|pending|active}"),
            r#"pet.wait: {"at":"status.state","done":["active"],"pending":["initializing"]}"#,
        )
        .near_miss("New = {name!: string, status: string}");
}

#[test]
fn pending_on_the_server() {
    Rule("pending_on_the_server")
        .check(
            &pet_in("pending|ready|failed"),
            r#"pet.wait: {"at":"status","done":["ready"],"failed":["failed"],"pending":["pending"]}"#,
        )
        .near_miss(&pet_in("pending|accepted|expired"))
        .near_miss(&pet_in("pending|active|failed"))
        .near_miss(&pet_in("queued|running|finished|failed"));
}

#[test]
fn changed_in_steps() {
    Rule("changed_in_steps")
        .check(
            &pet_in("active|resizing"),
            r#"pet.wait: {"at":"status","done":["active"],"pending":["resizing"]}"#,
        )
        .near_miss(&pet_in("active|resized"));
    Rule("changed_in_steps")
        .check(
            &pet_in("running|scaling-up|scaling-paused|rebuilding"),
            r#"pet.wait: {"at":"status","done":["running","scaling-paused"],"pending":["scaling-up","rebuilding"]}"#,
        )
        .near_miss(&pet_in("running|scaling_complete"));
}

#[test]
fn deleted_in_steps() {
    Rule("deleted_in_steps")
        .check(&pet_in("active|deleting"), "pet.wait_until_gone: true")
        .near_miss(&pet_in("active|pending_deletion"));
}

#[test]
fn job_beside_object() {
    let answering = |body: &str| format!("pets; {ACTIONS}; POST /pets New -> 201 {body}");
    let job = |id: &str| format!(r#"pet.job: {{"read":"GET /actions/{{id}}","id":"{id}",{ENDS}"#);
    Rule("job_beside_object")
        .check(&answering("{pet: Pet, action: Action}"), &job("action.id"))
        .near_miss("Action = {id: int, status: string enum=open|done}")
        .near_miss("-GET /actions/{id}; GET /actions/{id:int} -> Action; POST /pets New -> 201 {pet: Pet, action: {id: string format=uuid}}");
    Rule("job_beside_object")
        .check(
            &answering("{pet: Pet, links: {actions: [{id: int}]}}"),
            &job("links.actions.0.id"),
        )
        .near_miss("-GET /actions/{id}; GET /teams/{team}/actions/{id} -> Action");
    Rule("job_beside_object")
        .check(
            &answering("{id: string, name: string, action_id: int}"),
            &job("action_id"),
        )
        .near_miss("New = {name!: string, action_id: int}");
}

#[test]
fn action_as_answer() {
    Rule("action_as_answer")
        .check(
            &format!("pets; {ACTIONS}; POST /pets/{{id}}/groom -> 201 Action"),
            &format!(r#"pet_groom.job: {{"read":"GET /actions/{{id}}","id":"id",{ENDS}"#),
        )
        .near_miss("Action = {id: int, verb: string}");
}

#[test]
fn each_write_has_its_own_job_or_none() {
    let lines = format!(
        "pets; {ACTIONS}; PATCH /pets/{{id}} Change -> Action; DELETE /pets/{{id}} -> {{action: Action}}"
    );
    let spec = Project::new(&lines).spec();
    let pet = named(&spec["resources"], "pet");
    assert_eq!(pet["create"]["starts_no_job"], true);
    assert_eq!(pet["job"]["id"], json!(["id"]));
    assert_eq!(pet["delete"]["job"]["id"], json!(["action", "id"]));
}

#[test]
fn marks_of_deletion() {
    Rule("time_of_deletion")
        .check(
            &pet_with("deletedAt: string"),
            r#"pet.gone: {"when_set":["deletedAt"]}"#,
        )
        .near_miss(&pet_with(
            "deletedAt: string description=When~it~will~be~deleted",
        ))
        .near_miss("-DELETE /pets/{id}");
    Rule("deleted_flag")
        .check(
            &pet_with("deleted: bool"),
            r#"pet.gone: {"when_set":["deleted"]}"#,
        )
        .near_miss("Change = {deleted: bool}");
    Rule("deleted_status")
        .check(
            &pet_in("active|deleted"),
            r#"pet.gone: {"fields":{"status":"deleted"}}"#,
        )
        .near_miss(&pet_in("active|terminated"));
    Rule("null_result")
        .check(
            "pets; GET /pets/{id} -> {result: Pet}; raw: {components: {schemas: {Pet: {nullable: true}}}}",
            r#"pet.gone: {"empty":true}"#,
        )
        .near_miss("raw: {components: {schemas: {Pet: {nullable: false}}}}");
}

#[test]
fn names_that_find_a_new_object() {
    let by_name = r#"pet.unique_by: ["name"]"#;
    Rule("said_to_be_unique")
        .check(
            "pets; New = {name!: string description=Must~be~unique}",
            by_name,
        )
        .near_miss("New = {name!: string description=Need~not~be~unique}")
        .near_miss("-GET /pets");
    Rule("conflict_on_create")
        .check(
            "pets; raw: {paths: {/pets: {post: {responses: {'409': {description: Taken}}}}}}",
            by_name,
        )
        .near_miss("GET /pets -> [{id: string}]");
    Rule("create_without_key")
        .check("pets; POST /pets New -> 204", by_name)
        .near_miss("raw: {paths: {/pets: {post: {responses: {'204': {headers: {Location: {description: Its}}}}}}}}");
}

#[test]
fn said_to_change() {
    let described = |text: &str| {
        format!("pets; Pet = {{id: string readOnly description={text}, name!: string}}")
    };
    Rule("said_to_change")
        .check(
            &described("Changes~with~the~name"),
            r#"pet.key_follows: ["name"]"#,
        )
        .near_miss(&described("Does~not~change~with~the~name"))
        .near_miss(&described("Made~from~the~name"));
}

#[test]
fn lookup_by_name() {
    Rule("list_with_names")
        .check("pets", "data_sources.pet.find_by: name")
        .near_miss("GET /pets -> [{id: string}]")
        .near_miss("GET /pets?owner! -> [Pet]");
    Rule("key_or_name")
        .check("pets", "data_sources.pet.attributes.id.mode: optional")
        .near_miss("config: {data_sources: {pet: {find_by: none}}}");

    let by = |name: &str| {
        let config = format!("config: {{data_sources: {{pet: {{find_by: {name}}}}}}}");
        Project::new(&format!("{}; {config}", pet_with("chip: string")))
    };
    let spec = by("chip").spec();
    assert_eq!(named(&spec["data_sources"], "pet")["lookup"]["by"], "chip");
    let (is_done, text) = by("chop").try_run("spec");
    assert!(
        !is_done && text.contains("there is no attribute `chop`"),
        "{text}"
    );
}

#[test]
fn secrets_in_an_actions_answer() {
    Rule("sensitive_in_answer")
        .check(
            "pets; POST /pets/{id}/groom -> {log: string, login: {password: string}}",
            r#"pet_groom.secrets: ["password"]"#,
        )
        .near_miss("POST /pets/{id}/groom -> {log: string}");
    Rule("issues_a_secret")
        .check(
            "pets; POST /pets/{id}/rotate_key -> 204",
            r#"secrets: ["code","key","plaintext","value"]"#,
        )
        .near_miss_at(
            "actions.pet_rotate_monkey",
            "-POST /pets/{id}/rotate_key; POST /pets/{id}/rotate_monkey -> 204",
        );
}

#[test]
fn a_line_turns_each_inference_off() {
    let lines = pet_in("creating|ready|deleting|deleted") + "; POST /pets New -> 204";
    let off = "config: {resources: {pet: {wait: {at: none}, wait_until_gone: false, gone: {}, unique_by: []}}}";
    for (more, are_set) in [("", true), (off, false)] {
        let spec = Project::new(&format!("{lines}; {more}")).spec();
        for key in ["wait", "wait_until_gone", "gone", "unique_by"] {
            assert_eq!(spec["resources"][0].get(key).is_some(), are_set, "{key}");
        }
    }
}

#[test]
fn other_work_in_steps() {
    Rule("other_work_in_steps")
        .check(
            &pet_with("status: string enum=syncing|active|error"),
            r#"pet.wait: {"at":"status","done":["active"],"failed":["error"],"pending":["syncing"]}"#,
        )
        .near_miss(&pet_with("status: string enum=shipping|active|canceled"))
        .near_miss(&pet_with("status: string enum=awaiting_approval|active|error"));
}

#[test]
fn a_status_may_be_nested_qualified_or_listed_in_an_extension() {
    let wait =
        |property: &str| Project::new(&pet_with(property)).spec()["resources"][0]["wait"].clone();
    for (property, at) in [
        ("petState: string enum=creating|ready", "petState"),
        (
            "deployment: {status: string enum=creating|ready}",
            "deployment.status",
        ),
        (
            "status: {value: string enum=creating|ready}",
            "status.value",
        ),
        (
            "state: string enum=STATE_PENDING|STATE_READY|STATE_FAILED",
            "state",
        ),
        (
            "status: {$: {type: string, x-extensible-enum: [creating, ready]}}",
            "status",
        ),
    ] {
        let steps: Vec<_> = at.split('.').collect();
        assert_eq!(wait(property)["at"], serde_json::json!(steps), "{property}");
    }
    assert!(wait("backup_status: string enum=creating|ready").is_null());
    assert!(wait("owner: {status: string enum=creating|ready}").is_null());
}

#[test]
fn a_data_source_takes_what_the_api_calls_a_name() {
    let by = |noun: &str, properties: &str| {
        let lines = format!(
            "It = {{id: string, {properties}}}; GET /{noun}s -> [It]; GET /{noun}s/{{id}} -> It"
        );
        Project::new(&lines).spec()["data_sources"][0]["lookup"]["by"].clone()
    };
    assert_eq!(by("disk", "label: string"), "label");
    assert_eq!(
        by("disk", "displayName: string, slug: string"),
        "display_name"
    );
    assert_eq!(by("domain", "domain: string"), "domain");
    assert_eq!(by("member", "name: string, email: string"), "email");
    assert_eq!(by("shop", "name: string, email: string"), "name");
    assert!(by("token", "token: string").is_null());
}

#[test]
fn list_with_same_parents() {
    Rule("list_with_same_parents")
        .check(
            "Team = {id: string, name: string, slug: string}; GET /teams/{org}/{team_id_or_slug} -> Team; GET /orgs/{org}/teams -> [Team]",
            "find_by: slug",
        )
        .near_miss("-GET /orgs/{org}/teams; GET /users/{user}/orgs/{org}/teams -> [Team]");
}
