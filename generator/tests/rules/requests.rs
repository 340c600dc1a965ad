//! Own servers, `Accept`, files and scopes.

use crate::support::Rule;

const HAL: &str = "pets; GET /pets/{id} -> @application/hal+json Pet";
const PHOTO: &str = "{name: string, photo: string format=binary}";
const LOGIN: &str = "pets; raw: {components: {securitySchemes: {main: {type: oauth2, flows: {password: {tokenUrl: /token, scopes: {read: a, admin: b}}}}}}}";

#[test]
fn own_server() {
    Rule("own_server")
        .check(
            "pets; raw: {paths: {/pets: {servers: [{url: /v2}]}}}",
            r#"servers.POST /pets: "/v2""#,
        )
        .near_miss("raw: {servers: [{url: /v2}]}");
}

#[test]
fn own_json() {
    Rule("own_json")
        .check(HAL, r#"accept.GET /pets/{id}: "application/hal+json""#)
        .near_miss("GET /pets/{id} -> Pet");
}

#[test]
fn other_than_json() {
    Rule("other_than_json")
        .check(
            "pets; DELETE /pets/{id} -> @text/plain string",
            r#"accept.DELETE /pets/{id}: "application/json, text/plain""#,
        )
        .near_miss("DELETE /pets/{id} -> 204");
}

#[test]
fn json_of_its_path() {
    Rule("json_of_its_path")
        .check(HAL, r#"accept.DELETE /pets/{id}: "application/hal+json""#)
        .near_miss("DELETE /pets/{id} -> Pet");
}

#[test]
fn usual_json() {
    let api = format!("{HAL}; -GET /pets; -PATCH /pets/{{id}}; POST /pets New -> 201");
    Rule("usual_json")
        .check(&api, r#"accept.POST /pets: "application/hal+json""#)
        .near_miss("POST /pets New -> 201 Pet");
}

#[test]
fn bytes_in_multipart() {
    Rule("bytes_in_multipart")
        .check(
            &format!("pets; POST /pets @multipart/form-data {PHOTO} -> 201 Pet"),
            r#"pet.files: ["photo"]"#,
        )
        .near_miss("POST /pets @multipart/form-data {name: string, photo: string} -> 201 Pet");
}

#[test]
fn bytes_beside_json() {
    let json = format!("POST /pets {PHOTO} -> 201 Pet");
    let too = "raw: {paths: {/pets: {post: {requestBody: {content: {multipart/form-data: {schema: {type: object}}}}}}}}";
    Rule("bytes_beside_json")
        .check(&format!("pets; {json}; {too}"), r#"pet.files: ["photo"]"#)
        .near_miss(&json);
}

#[test]
fn scopes_required() {
    Rule("scopes_required")
        .check(
            &format!("{LOGIN}; raw: {{security: [{{main: [read]}}]}}"),
            r#"scopes.main: ["read"]"#,
        )
        .near_miss("raw: {security: [{main: []}]}");
}

#[test]
fn scopes_offered() {
    Rule("scopes_offered")
        .check(LOGIN, r#"scopes.main: ["read","admin"]"#)
        .near_miss("raw: {security: [{main: [read]}]}");
}

#[test]
fn asked_for() {
    Rule("asked_for")
        .check(
            "pets; GET /pets/{id}?^Accept!:string,default=application/vnd.shop.v2+json -> Pet",
            r#"accept.GET /pets/{id}: "application/vnd.shop.v2+json""#,
        )
        .near_miss("GET /pets/{id}?^Accept!:string,default=text/csv -> Pet");
}
