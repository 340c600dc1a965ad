//! Ephemeral resources, actions and jobs.

use crate::support::{Project, Rule};

#[test]
fn signs_in() {
    Rule("signs_in")
        .check(
            "POST /login {password: string} -> {token: string}",
            "token.open: POST /login",
        )
        .near_miss_removes("POST /login {password: string} -> {ok: bool}");
}

#[test]
fn issues_credential() {
    Rule("issues_credential")
        .check(
            "POST /sessions {user: string} -> {token: string}",
            "session.open: POST /sessions",
        )
        .near_miss_removes("POST /sessions {user: string} -> {token_url: string}")
        .near_miss_removes("POST /sessions {token!: string} -> {token: string}");
}

#[test]
fn renew_verb() {
    Rule("renew_verb")
        .check(
            "POST /leases -> {id: string, token: string}; POST /leases/{id}/renew",
            "lease.renew: POST /leases/{id}/renew",
        )
        .near_miss("-POST /leases/{id}/renew; POST /leases/{id}/refresh");
}

#[test]
fn delete_of_resource() {
    Rule("delete_of_resource").check("POST /tokens {name: string} -> 201 {id: string, token: string}; GET /tokens/{id} -> {id: string, name: string}; DELETE /tokens/{id}", "token.close: DELETE /tokens/{id}").near_miss("-GET /tokens/{id}");
}

#[test]
fn revoke_verb() {
    Rule("revoke_verb")
        .check(
            "POST /login {password: string} -> {token: string}; POST /logout",
            "token.close: POST /logout",
        )
        .near_miss("-POST /logout; POST /admin/logout");
}

#[test]
fn delete_of_credential() {
    Rule("delete_of_credential")
        .check(
            "POST /sessions -> {id: string, token: string}; DELETE /sessions/{id}",
            "session.close: DELETE /sessions/{id}",
        )
        .near_miss("-DELETE /sessions/{id}; DELETE /sessions");
}

#[test]
fn post_below_item() {
    Rule("post_below_item")
        .check("pets; POST /pets/{id}/feed", "invoke: POST /pets/{id}/feed")
        .near_miss_removes("-POST /pets/{id}/feed; POST /pets/{id}/search");
}

#[test]
fn issued_token() {
    Rule("issued_token").check("POST /login {password: string} -> {refresh_token: string, access_token: string}; POST /logout", "token.credential: access_token").near_miss("POST /login {password: string} -> {refresh_token: string}");
}

#[test]
fn named_for_lifetime() {
    Rule("named_for_lifetime")
        .check(
            "POST /leases -> {id: string, token: string, ttl: int}; POST /leases/{id}/renew",
            "lease.lifetime: ttl",
        )
        .near_miss("-POST /leases/{id}/renew");
}

#[test]
fn job_id_in_202() {
    Rule("job_id_in_202")
        .check(
            "pets; POST /pets New -> 202 {task_id: string}; GET /tasks/{id} -> {status: string}",
            r#"pet.job: {"read":"GET /tasks/{id}","id":"task_id","always":false}"#,
        )
        .near_miss("-GET /tasks/{id}; GET /multitasks/{id} -> {status: string}");
}

#[test]
fn job_as_answer() {
    let inline = "{name: string, done: bool, error: {message: string}}";
    let lines =
        format!("pets; POST /pets New -> {inline}; GET /operations/{{operation}} -> {inline}");
    assert!(Project::new(&lines).spec()["resources"][0]["job"].is_object());
    Rule("job_as_answer").check("pets; Operation = {id: string, done: bool}; POST /pets New -> Operation; GET /operations/{id} -> Operation", r#"pet.job: {"read":"GET /operations/{id}","id":"id","always":true,"status":{"at":"done","done":["true"]}}"#).near_miss("Operation = {id: string, surgeon: string}");
}
