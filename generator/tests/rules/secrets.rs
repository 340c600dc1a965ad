//! What is a secret, and what only looks like one.

use crate::support::{Project, Rule, named};

/// Pets whose bodies all have this property.
pub fn with(property: &str) -> String {
    format!(
        "pets; New = {{name!: string, {property}}}; Change = {{name: string, {property}}}
         Pet = {{id: string readOnly, name: string, {property}}}"
    )
}

#[test]
fn marked_by_extension() {
    Rule("marked_by_extension")
        .check(
            &with("chip: string x-acme-sensitive"),
            "chip.sensitive: true",
        )
        .near_miss(&with("chip: string x-sensitive=false"))
        .near_miss(&with("chip: string x-order"));
}

#[test]
fn switch_or_choice() {
    Rule("switch_or_choice")
        .check(&with("notify: bool writeOnly"), "notify.sensitive: false")
        .near_miss(&with("notify: int writeOnly"));
}

#[test]
fn count_of_tokens() {
    Rule("count_of_tokens")
        .check(
            &with("used_tokens: string format=uint64"),
            "used_tokens.sensitive: false",
        )
        .near_miss(&with("used_tokens: [string]"));
}

#[test]
fn public_half() {
    Rule("public_half")
        .check(
            &with("public_key: string writeOnly"),
            "public_key.sensitive: false",
        )
        .near_miss(&with("public_key: string writeOnly format=password"));
}

#[test]
fn plain_although_unread() {
    Rule("plain_although_unread")
        .check(
            &with("chip_id: string writeOnly"),
            "chip_id.sensitive: false",
        )
        .near_miss(&with(
            "chip_id: string writeOnly description=Serves~as~its~password",
        ));
    let spec = Project::new(&with("secret_id: string writeOnly")).spec();
    let flags = &named(&spec["resources"][0]["attributes"], "secret_id")["flags"];
    assert!(flags.to_string().contains("sensitive"), "{flags}");
}

#[test]
fn named_as_credential() {
    Rule("named_as_credential")
        .check(&with("kubeconfig: string"), "kubeconfig.sensitive: true")
        .near_miss(&with("kubeconfig: bool"));
    Rule("named_as_credential")
        .check(
            &with("setup_key: {key: string}"),
            "setup_key.key.sensitive: true",
        )
        .near_miss_at(
            "resources.pet.attributes.secret.key",
            &with("secret: {key: string}"),
        );
}

#[test]
fn connection_address() {
    Rule("connection_address")
        .check(&with("connection: {uri: string}"), "uri.sensitive: true")
        .near_miss_at(
            "resources.pet.attributes.connection.redirect_uri",
            &with("connection: {redirect_uri: string}, check: {uri: string}"),
        );
}

#[test]
fn described_as_secret() {
    Rule("described_as_secret")
        .check(
            &with("key: string description=The~private~key"),
            "key.sensitive: true",
        )
        .near_miss(&with("key: string description=The~name~of~the~private~key"))
        .near_miss(&with(
            "key: string description=The~public~half~of~a~private~key",
        ));
}

#[test]
fn example_is_secret() {
    Rule("example_is_secret")
        .check(
            &with("feed: 'string example=amqp://ann:wren@queue/a'"),
            "feed.sensitive: true",
        )
        .near_miss(&with("feed: 'string example=amqp://ann@queue:5672/a'"));
}

#[test]
fn secret_inside_json() {
    for inside in [
        "{oneOf: [string, {user: string, word: string format=password}]}",
        "{oneOf: [int, [{auth: {anyOf: [bool, {client_secret: string}]}}]]}",
        "{$: {type: [string, object], properties: {pin: {type: integer, writeOnly: true}}}}",
        "{$: {oneOf: [{type: string}, {additionalProperties: {format: password}}]}}",
    ] {
        Rule("secret_inside_json")
            .check(
                &with(&format!("login: {inside}")),
                "pet.attributes.login.sensitive: true",
            )
            .near_miss(&with(
                "login: {oneOf: [string, {user: string, token_url: string}]}",
            ));
    }
}

#[test]
fn a_password_that_only_the_delete_takes_is_sensitive() {
    let spec = Project::new("pets; DELETE /pets/{id} {password!: string} -> 204").spec();
    let flags = &named(&spec["resources"][0]["attributes"], "password")["flags"];
    assert!(flags.to_string().contains("sensitive"), "{flags}");
}

#[test]
fn secret_beside_object() {
    Rule("secret_beside_object")
        .check(
            "pets; POST /pets New -> 201 {pet: Pet, plain_token: string}",
            "pet.attributes.plain_token.issued_at: plain_token",
        )
        .near_miss_removes("POST /pets New -> 201 {pet: Pet, plain_token: int}");
}

#[test]
fn a_plain_property_that_only_the_request_calls_write_only_is_read() {
    let spec = Project::new(
        "pets; New = {name!: string writeOnly, pin: string writeOnly, chip_id: string writeOnly}
        Pet = {id: string readOnly, name: string, pin: string, chip_id: string writeOnly}",
    )
    .spec();
    let is_unread = |name| {
        let flags = &named(&spec["resources"][0]["attributes"], name)["flags"];
        flags.to_string().contains("unread")
    };
    assert_eq!(
        ["name", "pin", "chip_id"].map(is_unread),
        [false, true, true]
    );
}

#[test]
fn the_secret_id_of_a_token_is_its_secret() {
    let holding = |name: &str| format!("pets; Pet = {{id: string, {name}: {{secret_id: string}}}}");
    Rule("named_as_credential")
        .check(&holding("acl_token"), "secret_id.sensitive: true")
        .near_miss_at(
            "resources.pet.attributes.mount.secret_id",
            &holding("mount"),
        );
}

#[test]
fn a_secret_is_known_by_its_name_in_any_spelling() {
    for name in [
        "service_account_json",
        "bind_pw",
        "auth_header",
        "sas_url",
        "mobileKey",
    ] {
        let spec = Project::new(&with(&format!("{name}: string"))).spec();
        let attributes = spec["resources"][0]["attributes"].as_array().unwrap();
        let hidden = attributes
            .iter()
            .filter(|attribute| attribute["flags"].to_string().contains("sensitive"));
        // The argument and its write-only twin.
        assert_eq!(hidden.count(), 2, "{name}");
    }
}
