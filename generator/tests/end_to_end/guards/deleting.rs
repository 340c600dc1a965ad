//! A delete deleted, and an object is gone only on proof.

use serde_json::{Value as Json, json};
use tfsmith_runtime::DiagnosticKind::{NotDeleted, Refused};
use tfsmith_runtime::session::{Object, Report};

use super::support::{Shop, assert_first, document, quietly, remove};
use crate::support::mock::Reply;

/// Destroys a thing whose DELETE answers `status`, and only adds `marks` to it.
fn delete_marking(status: u16, marks: Json) -> Report<Object> {
    let shop = Shop::new(&document("archived: {type: boolean}", |_| {}), "");
    let ours = shop.created(json!({"name": "ours", "archived": false}));
    shop.mock.script(move |request, store| {
        let object = store.objects.values_mut().next()?.as_object_mut()?;
        request.line.starts_with("DELETE").then(|| {
            object.extend(marks.as_object().unwrap().clone());
            Reply::new(status, "")
        })
    });
    shop.delete(&ours)
}

#[test]
fn an_object_that_outlives_its_delete_stays_in_state() {
    let report = delete_marking(404, json!({"archived": true}));
    assert_first(
        &report.errors,
        NotDeleted,
        "gone: { fields: { archived: true } }",
    );
    assert!(!report.value.state.is_null());
}

#[test]
fn an_object_that_says_that_it_was_deleted_is_gone() {
    for marks in [
        json!({"deletedAt": "2030-01-01T00:00:00Z"}),
        json!({"status": "REVOKED"}),
        json!({"revoked_at": 1_800_000_000}),
        json!({"name": "the next in the list"}),
    ] {
        assert!(quietly(delete_marking(204, marks)).state.is_null());
    }
}

#[test]
fn a_word_inside_another_name_is_no_mark_of_deletion() {
    let report = delete_marking(404, json!({"can_be_deleted": true}));
    assert_first(&report.errors, NotDeleted, "still shows");
}

#[test]
fn a_delete_that_only_archives_ends_with_a_warning() {
    let report = delete_marking(204, json!({"archived": true}));
    assert_first(&report.warnings, NotDeleted, "`archived`");
    assert!(report.value.state.is_null());
}

#[test]
fn an_unclear_read_after_a_delete_warns_unless_it_is_a_rate_limit() {
    let replies: [(fn() -> Reply, bool); 3] = [
        (|| Reply::new(404, "<html>Not Found</html>"), true),
        (|| Reply::new(200, "null"), true),
        (
            || Reply::new(403, "{}").header("X-RateLimit-Remaining", "0"),
            false,
        ),
    ];
    for (reply, leaves) in replies {
        let shop = Shop::new(
            &document("", |paths| drop(remove(paths, "/things", "get"))),
            "",
        );
        let ours = shop.created(json!({"name": "ours"}));
        shop.mock
            .script(move |request, _| request.line.starts_with("GET").then(reply));
        let report = shop.delete(&ours);
        assert_eq!(report.value.state.is_null(), leaves, "{report:?}");
        assert_first(
            if leaves {
                &report.warnings
            } else {
                &report.errors
            },
            NotDeleted,
            "",
        );
    }
}

#[test]
fn a_restored_object_is_not_gone() {
    let shop = Shop::new(&document("", |_| {}), "gone: {when_set: [deleted_at]}");
    let ours = shop.created(json!({"name": "ours"}));
    shop.put(
        "1",
        json!({"id": "1", "name": "ours", "deleted": false, "deleted_at": "2020-01-01T00:00:00Z"}),
    );
    assert!(!quietly(shop.refresh(&ours)).state.is_null());
}

#[test]
fn the_list_confirms_a_delete_where_the_read_is_refused() {
    for has_list in [true, false] {
        let without_list =
            |paths: &mut Json| drop((!has_list).then(|| remove(paths, "/things", "get")));
        let shop = Shop::new(&document("", without_list), "");
        let ours = shop.created(json!({"name": "ours"}));
        shop.mock
            .script(|request, _| (request.line == "GET /things/1").then(|| Reply::new(403, "{}")));
        let report = shop.delete(&ours);
        assert!(
            report.errors.is_empty() && report.value.state.is_null(),
            "{report:?}"
        );
        assert_eq!(report.warnings.is_empty(), has_list);
    }
}

#[test]
fn a_refusal_does_not_mean_gone_while_the_list_has_the_object() {
    let shop = Shop::new(&document("", |_| {}), "gone: {statuses: [403]}");
    let ours = shop.created(json!({"name": "ours"}));
    shop.mock
        .script(|request, _| (request.line == "GET /things/1").then(|| Reply::new(403, "{}")));
    assert_first(&shop.refresh(&ours).errors, Refused(403), "correct `gone`");
    shop.mock.state().store.objects.clear();
    assert!(quietly(shop.refresh(&ours)).state.is_null());
}

#[test]
fn a_mark_that_the_user_configured_does_not_mean_gone() {
    let shop = Shop::new(
        &document("deleted: {type: boolean}", |_| {}),
        "gone: {when_set: [deleted]}",
    );
    let config = json!({"name": "ours", "deleted": true});
    assert!(!shop.plans_change(&shop.created(config.clone()), &config));
}
