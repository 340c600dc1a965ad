//! A list is whole, and one run reads it once.

use serde_json::{Value as Json, json};
use tfsmith_runtime::session::Object;

use super::support::{Shop, body, document, quietly, remove, yaml};
use crate::support::mock::{Reply, Request};

/// A shop whose things can only be found in the list, where the document says nothing of pages.
fn searched(parameters: &str) -> (Shop, Object) {
    let edit = |paths: &mut Json| {
        remove(paths, "/things/{id}", "get");
        let list = &mut paths["/things"]["get"];
        let rows = list["responses"]["200"]["content"]["application/json"]["schema"].take();
        list["responses"]["200"] = body(json!({"properties": {"things": rows}}));
        list["parameters"] = yaml(parameters);
    };
    let shop = Shop::new(&document("", edit), "");
    let ours = shop.created(json!({"name": "ours"}));
    (shop, ours)
}

/// Serves two pages of other things, and then ours. `more` adds to a page the way to the next.
fn serve_pages(shop: &Shop, more: fn(usize) -> Json, page_of: fn(&Request) -> usize) {
    shop.mock.script(move |request, store| {
        let page = page_of(request);
        let mut answer = if page < 2 { more(page + 1) } else { json!({}) };
        answer["things"] = match page {
            2 => store.objects.values().cloned().collect(),
            _ => (0..2)
                .map(|row| json!({"id": format!("x{page}{row}"), "name": "theirs"}))
                .collect(),
        };
        Some(Reply::new(200, answer))
    });
}

fn last_digit(request: &Request) -> usize {
    request.line[request.line.len() - 1..].parse().unwrap_or(0)
}

#[test]
fn links_and_cursors_that_the_document_omits_are_followed() {
    let (shop, ours) = searched("[]");
    let ways: [fn(usize) -> Json; 4] = [
        |page| json!({"@odata.nextLink": format!("/things?$skiptoken={page}")}),
        |page| json!({"_links": {"next": {"href": format!("/things/pages/{page}")}}}),
        |page| json!({"nextPageToken": format!("t{page}")}),
        |page| json!({"meta": {"next_cursor": format!("c{page}")}}),
    ];
    for more in ways {
        serve_pages(&shop, more, last_digit);
        assert_eq!(quietly(shop.refresh(&ours)).state, ours.state);
    }
}

#[test]
fn a_page_that_cannot_be_reached_proves_no_absence() {
    let (shop, ours) = searched("[]");
    let ways: [fn(usize) -> Json; 2] = [|_| json!({"next": "t"}), |_| json!({"has_more": true})];
    for more in ways {
        serve_pages(&shop, more, |_| 0);
        let error = shop.refresh(&ours).into_result().unwrap_err().to_string();
        assert!(error.contains("no way to request its next page"), "{error}");
    }
}

#[test]
fn a_page_that_is_as_long_as_its_limit_proves_no_absence() {
    let (shop, ours) = searched("[{name: limit, in: query, schema: {type: integer, maximum: 2}}]");
    serve_pages(&shop, |_| json!({}), |_| 0);
    let error = shop.refresh(&ours).into_result().unwrap_err().to_string();
    assert!(error.contains("the limit of 2"), "{error}");

    serve_pages(&shop, |_| json!({"has_more": false}), |_| 0);
    assert!(shop.refresh(&ours).into_result().unwrap().state.is_null());
}

#[test]
fn a_cursor_that_repeats_is_followed_while_it_brings_new_rows() {
    let (shop, ours) = searched("[]");
    let page_of = |request: &Request| {
        if request.line.contains('?') {
            request.repeat + 1
        } else {
            0
        }
    };
    serve_pages(&shop, |_| json!({"next_cursor": "same"}), page_of);
    assert_eq!(quietly(shop.refresh(&ours)).state, ours.state);
}

#[test]
fn a_filter_that_cannot_be_switched_off_is_read_with_each_value() {
    let (shop, ours) = searched(
        "[{name: state, in: query, schema: {type: string, enum: [open, closed], default: open}}]",
    );
    shop.mock
        .script(|request, _| (!request.line.ends_with("closed")).then(|| Reply::new(200, "[]")));
    assert_eq!(quietly(shop.refresh(&ours)).state, ours.state);
}

#[test]
fn a_run_reads_a_list_once_and_again_after_a_write() {
    let (shop, ours) = searched("[]");
    let all: Vec<_> = (0..20)
        .map(|_| shop.created(json!({"name": "more"})))
        .collect();
    shop.next_run();
    shop.mock.script(|_, _| None);
    for object in &all {
        quietly(shop.session.read("thing", object));
    }
    assert_eq!(shop.mock.requests("").len(), 1);

    quietly(shop.session.delete("thing", &ours));
    assert!(quietly(shop.session.read("thing", &ours)).state.is_null());
}
