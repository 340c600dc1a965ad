//! How lists are paged.

use crate::support::Rule;

#[test]
fn next_url() {
    Rule("next_url")
        .check(
            "GET /pets -> {items: [string], links: {next: string}}",
            r#"pets.paging: {"next_url":"links.next"}"#,
        )
        .near_miss("GET /pets?cursor -> {items: [string], next: string}");
}

#[test]
fn next_cursor() {
    Rule("next_cursor")
        .check(
            "GET /pets?page_token -> {items: [string], next_page_token: string}",
            r#"pets.paging: {"cursor":"page_token","next_cursor":"next_page_token"}"#,
        )
        .near_miss("GET /pets -> {items: [string], next_page_token: string}");
}

#[test]
fn page_number() {
    Rule("page_number")
        .check(
            "GET /pets?page:int -> [string]",
            r#"pets.paging: {"page":"page"}"#,
        )
        .near_miss("GET /pets?homepage:int -> [string]");
}

#[test]
fn item_offset() {
    Rule("item_offset")
        .check(
            "GET /pets?from:int&limit:int -> [string]",
            r#"pets.paging: {"offset":"from"}"#,
        )
        .near_miss("GET /pets?from!:int -> [string]")
        .near_miss("GET /pets?from:int&to:int -> [string]")
        .near_miss("GET /pets?from:int,description=A~Unix~timestamp&limit:int -> [string]");
    Rule("item_offset").check(
        "GET /pets?startIndex:int -> [string]",
        r#"pets.paging: {"offset":"startIndex"}"#,
    );
}

#[test]
fn after_last_item() {
    Rule("after_last_item")
        .check(
            "GET /pets?starting_after -> [{id: string}]",
            r#"pets.paging: {"cursor":"starting_after"}"#,
        )
        .near_miss("GET /pets?after:string,format=date-time -> [{id: string}]");
}

#[test]
fn bare_next() {
    Rule("bare_next")
        .check(
            "GET /pets -> {items: [string], next: string}",
            r#"pets.paging: {"next_url":"next"}"#,
        )
        .near_miss("GET /pets -> {items: [string], next: int}");
}

#[test]
fn link_header() {
    Rule("link_header")
        .check("GET /pets -> [string]", "pets.paging: {}")
        .near_miss("GET /pets?offset:int -> [string]");
}

#[test]
fn a_cursor_that_the_link_header_gives_is_not_made_from_an_id() {
    let described = |text: &str| {
        format!(
            "raw: {{paths: {{/pets: {{get: {{parameters: [{{name: after, in: query, description: {text}, schema: {{type: string}}}}]}}}}}}}}"
        )
    };
    Rule("link_header")
        .check(
            &format!("pets; {}", described("As given in the Link header")),
            "pets.paging: {}",
        )
        .near_miss(&described("Only links after this id"));
}

const SEARCHED: &str = "pets; -GET /pets; POST /pets/search {colour: string, page: {offset: int, limit: int}} -> {items: [Pet]}";

#[test]
fn reads_list() {
    Rule("reads_list")
        .check(SEARCHED, "data_sources.pets.read: POST /pets/search")
        .near_miss_removes("POST /pets/search {colour: string, limit: int} -> 201 [Pet]")
        .near_miss_removes("POST /pets/search {colour: string} -> [Pet]");
    Rule("item_offset").check(SEARCHED, r#"pets.paging: {"offset":"page.offset"}"#);
}

#[test]
fn list_by_post() {
    Rule("list_by_post")
        .check(
            &format!("{SEARCHED}; -GET /pets/{{id}}"),
            "resources.pet.read: POST /pets/search",
        )
        .near_miss("GET /pets -> [Pet]");
}

#[test]
fn post_below_collection() {
    Rule("post_below_collection")
        .check(SEARCHED, "resources.pet.list: POST /pets/search")
        .near_miss("GET /pets -> [Pet]");
}

#[test]
fn array_of_items() {
    Rule("array_of_items")
        .check(
            "pets; GET /pets -> {shops: [{city: string}], animals: [Pet]}",
            "pets.response_envelope: animals",
        )
        .near_miss("GET /pets -> {sold: [Pet], unsold: [Pet]}");
}
