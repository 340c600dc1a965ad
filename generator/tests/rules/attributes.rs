//! Modes, secrets, and what requests and responses do with an attribute.

use crate::support::Rule;

#[test]
fn fills_required_parameter() {
    Rule("fills_required_parameter")
        .check(
            "pets; POST /pets?region! New -> 201 Pet",
            "resources.pet.attributes.region.mode: required",
        )
        .near_miss("POST /pets?region -> 201 Pet");
}

#[test]
fn key_quoted_in_update() {
    Rule("key_quoted_in_update")
        .check(
            "pets; Change = {id: string, name: string}",
            "resources.pet.attributes.id.mode: computed",
        )
        .near_miss("New = {id: string, name: string}");
}

#[test]
fn marked_read_only() {
    Rule("marked_read_only").check("pets; New = {name!: string, age: int readOnly}; Change = {name: string, age: int readOnly}; Pet = {id: string readOnly, name: string, age: int readOnly}", "resources.pet.attributes.age.mode: computed").near_miss("New = {name!: string, age: int}; Change = {name: string, age: int}; Pet = {id: string readOnly, name: string, age: int}");
}

#[test]
fn only_in_responses() {
    Rule("only_in_responses").check("pets; New = {name!: string, age: int description=Output~only.}; Change = {name: string, age: int description=Output~only.}; Pet = {id: string readOnly, name: string, age: int description=Output~only.}", "resources.pet.attributes.age.mode: computed").near_miss("New = {name!: string, age: bool description=Output~only.}; Change = {name: string, age: bool description=Output~only.}; Pet = {id: string readOnly, name: string, age: bool description=Output~only.}");
}

#[test]
fn carried_by_extra_call() {
    Rule("carried_by_extra_call").check(r#"pets; PUT /collars/{id} {colour!: string}; config: {resources: {pet: {extra_calls: [{write: "PUT /collars/{id}"}]}}}"#, "resources.pet.attributes.colour.mode: optional").near_miss_removes("config: {}");
}

#[test]
fn whole_body() {
    Rule("whole_body").check("GET /allowlist -> [string]; PUT /allowlist [string]", "resources.allowlist.attributes.items.mode: required").near_miss("GET /allowlist -> {items: [string], open: bool, id: string}; PUT /allowlist {items: [string]}");
}

#[test]
fn already_has_a_value() {
    Rule("already_has_a_value")
        .check(
            "GET /settings -> {theme: string}; PUT /settings {theme!: string}",
            "resources.settings.attributes.theme.mode: optional",
        )
        .near_miss("POST /settings {theme!: string}; DELETE /settings");
}

#[test]
fn assigned_by_server() {
    Rule("assigned_by_server")
        .check(
            "pets; Pet = {id!: string, name!: string}; POST /pets Pet -> 201 Pet",
            "resources.pet.attributes.id.mode: optional",
        )
        .near_miss("POST /pets {id!: string, name!: string} -> 201 Pet");
}

#[test]
fn listed_as_required() {
    Rule("listed_as_required")
        .check("pets", "resources.pet.attributes.name.mode: required")
        .near_miss("New = {name!: string nullable}");
}

#[test]
fn any_other_input() {
    Rule("any_other_input").check("pets; New = {name!: string, age: int}; Change = {name: string, age: int}; Pet = {id: string readOnly, name: string, age: int}", "resources.pet.attributes.age.mode: optional").near_miss("New = {age!: int}");
}

#[test]
fn issued_credential() {
    Rule("issued_credential")
        .check(
            "POST /login {user: string} -> {session: string}",
            "session.sensitive: true",
        )
        .near_miss("POST /login {user: string} -> {token: string, session: string}");
}

#[test]
fn marked_write_only() {
    Rule("marked_write_only")
        .check(
            "pets; New = {name!: string, pin: string writeOnly}",
            "resources.pet.attributes.pin.sensitive: true",
        )
        .near_miss("New = {name!: string, pin: string}");
}

#[test]
fn password_format() {
    Rule("password_format").check("pets; New = {name!: string, codes: [string format=password]}; Change = {name: string, codes: [string format=password]}; Pet = {id: string readOnly, name: string, codes: [string format=password]}", "resources.pet.attributes.codes.sensitive: true").near_miss("New = {name!: string, codes: [string format=uuid]}; Change = {name: string, codes: [string format=uuid]}; Pet = {id: string readOnly, name: string, codes: [string format=uuid]}");
}

#[test]
fn named_as_secret() {
    Rule("named_as_secret").check("pets; New = {name!: string, client_secret: string}; Change = {name: string, client_secret: string}; Pet = {id: string readOnly, name: string, client_secret: string}", "resources.pet.attributes.client_secret.sensitive: true").near_miss("New = {name!: string, client_secret: string enum=set|unset}; Change = {name: string, client_secret: string enum=set|unset}; Pet = {id: string readOnly, name: string, client_secret: string enum=set|unset}");
}

#[test]
fn shown_once() {
    Rule("shown_once")
        .check(
            "pets; POST /pets New -> 201 {id: string, name: string, claim_code: string}",
            "resources.pet.attributes.claim_code.sensitive: true",
        )
        .near_miss("Pet = {id: string, name: string, claim_code: string}");
}

#[test]
fn other_kind_in_response() {
    Rule("other_kind_in_response").check("pets; New = {name!: string, tags: string}; Pet = {id: string, name: string, tags: [string]}", "resources.pet.attributes.tags.readable: false").near_miss("Pet = {id: string, name: string, tags: int}");
}

#[test]
fn absent_from_read() {
    Rule("absent_from_read")
        .check(
            "pets; New = {name!: string, note: string}",
            "resources.pet.attributes.note.returned: false",
        )
        .near_miss("Pet = {id: string, name: string, note: string}");
}

#[test]
fn key_stays() {
    Rule("key_stays")
        .check("pets", "resources.pet.attributes.id.stable: true")
        .near_miss("New = {id!: string, name: string}");
}

#[test]
fn parent_stays() {
    Rule("parent_stays").check("Pet = {id: string, shop: string}; GET /shops/{shop}/pets/{id} -> Pet; DELETE /shops/{shop}/pets/{id}; POST /pets {name: string} -> 201 Pet", "resources.pet.attributes.shop.stable: true").near_miss("POST /shops/{shop}/pets {name: string} -> 201 Pet");
}

#[test]
fn identifier_or_birth() {
    Rule("identifier_or_birth")
        .check(
            "pets; Pet = {id: string, name: string, metadata: {uid: string}}",
            "uid.stable: true",
        )
        .near_miss_at(
            "resources.pet.attributes.owner.uid",
            "Pet = {id: string, name: string, owner: {uid: string}}",
        );
}

#[test]
fn absent_from_create() {
    Rule("absent_from_create")
        .check(
            "pets; Change = {name: string, tame: bool}",
            "resources.pet.attributes.tame.in_create: false",
        )
        .near_miss("New = {name!: string, tame: bool}");
}

#[test]
fn absent_from_update() {
    Rule("absent_from_update")
        .check(
            "pets; New = {name!: string, species: string}",
            "resources.pet.attributes.species.in_update: false",
        )
        .near_miss("Change = {name: string, species: string}");
}

#[test]
fn finds_the_object() {
    Rule("finds_the_object")
        .check(
            "pets; -PATCH /pets/{id}; PUT /pets Change -> Pet",
            "resources.pet.attributes.id.always_send: true",
        )
        .near_miss("PUT /pets/{id} Change -> Pet");
}

#[test]
fn required_by_write() {
    Rule("required_by_write").check("pets; New = {name!: string, age: int}; Change = {name: string, age: int}; Pet = {id: string readOnly, name: string, age: int}; Change = {age!: int}", "resources.pet.attributes.age.always_send: true").near_miss("New = {age!: int}");
}

#[test]
fn revision_to_quote() {
    Rule("revision_to_quote").check("pets; New = {name!: string, resourceVersion: string description=Read-only.}; Change = {name: string, resourceVersion: string description=Read-only.}; Pet = {id: string readOnly, name: string, resourceVersion: string description=Read-only.}", "resources.pet.attributes.resource_version.always_send: true").near_miss("Change = {name: string}");
}

#[test]
fn takes_null() {
    Rule("takes_null").check("pets; New = {name!: string, age: int nullable}; Change = {name: string, age: int nullable}; Pet = {id: string readOnly, name: string, age: int nullable}", "resources.pet.attributes.age.nullable: true").near_miss("Change = {age: int}");
}

#[test]
fn takes_empty_text() {
    Rule("takes_empty_text").check("pets; New = {name!: string, age: {anyOf: [int, string enum=]}}; Change = {name: string, age: {anyOf: [int, string enum=]}}; Pet = {id: string readOnly, name: string, age: {anyOf: [int, string enum=]}}", "resources.pet.attributes.age.emptiable: true").near_miss("Change = {age: int}");
}

#[test]
fn entries_take_null() {
    Rule("entries_take_null").check(r#"pets; New = {name!: string, labels: {"*": string nullable}}; Change = {name: string, labels: {"*": string nullable}}; Pet = {id: string readOnly, name: string, labels: {"*": string nullable}}"#, "resources.pet.attributes.labels.null_removes_keys: true").near_miss(r#"Change = {labels: {"*": string}}"#);
}

#[test]
fn marked_deprecated() {
    Rule("marked_deprecated").check("pets; New = {name!: string, nick: string deprecated}; Change = {name: string, nick: string deprecated}; Pet = {id: string readOnly, name: string, nick: string deprecated}", "resources.pet.attributes.nick.deprecated: true").near_miss("New = {name!: string, nick: string}");
}

#[test]
fn stated_default() {
    Rule("stated_default").check("pets; New = {name!: string, legs: int default=4}; Change = {name: string, legs: int default=4}; Pet = {id: string readOnly, name: string, legs: int default=4}", "resources.pet.attributes.legs.server_default: 4").near_miss("New = {name!: string, legs: int default=4 readOnly}; Change = {name: string, legs: int default=4 readOnly}; Pet = {id: string readOnly, name: string, legs: int default=4 readOnly}");
}

#[test]
fn addresses_the_object() {
    Rule("addresses_the_object")
        .check(
            "pets; POST /pets?region New -> 201 Pet; GET /pets/{id}?region -> Pet",
            "resources.pet.attributes.region.forces_replacement: true",
        )
        .near_miss(
            "POST /pets?region -> 201 Pet; GET /pets/{id} -> Pet; PATCH /pets/{id}?region -> Pet",
        );
}

#[test]
fn key_is_not_renamed() {
    Rule("key_is_not_renamed").check("Pet = {name!: string}; PUT /pets/{name} Pet -> 201 Pet; GET /pets/{name} -> Pet; DELETE /pets/{name}", "resources.pet.attributes.name.forces_replacement: true").near_miss("POST /pets Pet -> 201 Pet");
}

#[test]
fn only_in_create() {
    Rule("only_in_create")
        .check(
            "pets; New = {name!: string, species: string}",
            "resources.pet.attributes.species.forces_replacement: true",
        )
        .near_miss("Change = {species: string}");
}
