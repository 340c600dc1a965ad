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
