//! Envelopes, and how an update is sent.

use crate::support::Rule;

#[test]
fn array_beside_paging() {
    Rule("array_beside_paging")
        .check(
            "GET /pets -> {pets: [{id: string}], total_count: int, next_page: int}",
            "pets.response_envelope: pets",
        )
        .near_miss("GET /pets -> {rules: [{id: string}], account: string}");
}

#[test]
fn named_as_envelope() {
    Rule("named_as_envelope")
        .check(
            "pets; GET /pets/{id} -> {data: Pet, meta: {took: int}}",
            "resources.pet.response_envelope: data",
        )
        .near_miss("GET /pets/{id} -> {data: Pet, name: string}");
}

#[test]
fn whole_response() {
    Rule("whole_response")
        .check("pets", r#"resources.pet.response_envelope: """#)
        .near_miss("GET /pets/{id} -> {pet: Pet}");
}

#[test]
fn part_like_request() {
    Rule("part_like_request")
        .check(
            "pets; GET /pets/{id} -> {animal: Pet, stats: {visits: int}}",
            "resources.pet.response_envelope: animal",
        )
        .near_miss("GET /pets/{id} -> {name: string, mother: Pet}");
}

#[test]
fn sole_part_is_read() {
    Rule("sole_part_is_read")
        .check(
            "pets; POST /pets {animal: New} -> 201 Pet",
            "pet.request_envelope: animal",
        )
        .near_miss("POST /pets {animal: New, name: string} -> 201 Pet");
}

#[test]
fn named_part_is_read() {
    Rule("named_part_is_read")
        .check(
            "pets; POST /pets {data: New, meta: {source: string}} -> 201 Pet",
            "pet.request_envelope: data",
        )
        .near_miss("POST /pets {data: {blob: string}, meta: {source: string}} -> 201 Pet");
}

#[test]
fn whole_request() {
    Rule("whole_request")
        .check("pets", r#"pet.request_envelope: """#)
        .near_miss("POST /pets {animal: New} -> 201 Pet");
}

#[test]
fn like_the_object() {
    Rule("like_the_object")
        .check(
            "pets; POST /pets New -> 201 {made: Pet, receipt: {total: int}}",
            "pet.create_response_envelope: made",
        )
        .near_miss("POST /pets New -> 201 {receipt: {total: int}}");
}

#[test]
fn just_an_id() {
    Rule("just_an_id")
        .check(
            "pets; GET /pets/{id} -> {name: string}; POST /pets New -> 201 {result: {id: string}}",
            "pet.create_response_envelope: result",
        )
        .near_miss("POST /pets New -> 201 {result: {ok: bool}}");
}

#[test]
fn wrapped_like_read() {
    Rule("wrapped_like_read")
        .check(
            "pets; GET /pets/{id} -> {data: Pet}; PATCH /pets/{id} Change",
            "pet.update_response_envelope: data",
        )
        .near_miss("PATCH /pets/{id} Change -> Pet");
}

#[test]
fn read_without_schema() {
    Rule("read_without_schema")
        .check(
            "pets; GET /pets/{id}",
            r#"pet.response: "as the create's request""#,
        )
        .near_miss("GET /pets/{id} -> 204");
}

#[test]
fn patch_without_properties() {
    Rule("patch_without_properties")
        .check(
            "pets; PATCH /pets/{id} any -> Pet",
            r#"pet.update_request_envelope: """#,
        )
        .near_miss("-PATCH /pets/{id}; PUT /pets/{id} any -> Pet");
}

#[test]
fn media_type() {
    Rule("media_type")
        .check(
            "pets; PATCH /pets/{id} @application/merge-patch+json Change -> Pet",
            "pet.update_encoding: merge_patch",
        )
        .near_miss("PATCH /pets/{id}?name -> Pet");
}

#[test]
fn lists_its_changes() {
    Rule("lists_its_changes")
        .check(
            "pets; PATCH /pets/{id}?updateMask Change -> Pet",
            "pet.update_style: changed",
        )
        .near_miss("PATCH /pets/{id}?mask Change -> Pet");
}

#[test]
fn put_replaces() {
    Rule("put_replaces")
        .check(
            "pets; -PATCH /pets/{id}; PUT /pets/{id} New -> Pet",
            "pet.update_style: full",
        )
        .near_miss("PUT /pets/{id}?update_mask New -> Pet");
}

#[test]
fn post_of_whole_object() {
    Rule("post_of_whole_object")
        .check(
            "pets; -PATCH /pets/{id}; POST /pets/{id} New -> Pet",
            "pet.update_style: full",
        )
        .near_miss("POST /pets/{id} Change -> Pet");
}

#[test]
fn merges() {
    Rule("merges")
        .check("pets", "pet.update_style: configured")
        .near_miss("-PATCH /pets/{id}; PUT /pets/{id} Change -> Pet");
}

#[test]
fn wrapped_as_request() {
    Rule("wrapped_as_request")
        .check(
            "pets; New = {pet: {data: {colour: string}}}; Pet = {pet: {id: string, data: {colour: string}}}",
            "pet.response_envelope: pet",
        )
        .near_miss("New = {data: {colour: string}}");
}

#[test]
fn an_array_whose_name_has_a_paging_word_inside_it_is_the_list() {
    Rule("array_beside_paging").check(
        "GET /rules -> {security_groups: [string]}",
        "rules.response_envelope: security_groups",
    );
}
