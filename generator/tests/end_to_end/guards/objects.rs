//! Only our own object is read, and a create takes nothing over.

use serde_json::{Value as Json, json};
use tfsmith_runtime::DiagnosticKind::{NotOurs, Occupied, Refused, UnknownOutcome};

use super::support::{Shop, assert_first, body, by_name, document, quietly, remove, yaml};
use crate::support::mock::Reply;

fn theirs() -> Json {
    json!({"id": "9", "name": "theirs", "note": "hands off"})
}

/// The server answers every create with this.
fn answer_creates(shop: &Shop, status: u16, answer: Json) {
    shop.mock.script(move |request, _| {
        request
            .line
            .starts_with("POST")
            .then(|| Reply::new(status, &answer))
    });
}

#[test]
fn a_first_read_that_shows_another_object_leaves_nothing_in_state() {
    for other in [theirs(), json!({"id": "7", "name": "theirs"})] {
        let shop = Shop::new(
            &document("", |paths| drop(remove(paths, "/things", "get"))),
            "",
        );
        shop.put("7", other);
        answer_creates(&shop, 201, json!({"id": "7", "name": "ours"}));
        let report = shop.create(json!({"name": "ours"}));
        assert_first(&report.errors, NotOurs, "`key`");
        assert!(report.value.state.is_null());
    }
}

#[test]
fn an_object_that_was_never_read_is_read_before_its_delete() {
    let shop = Shop::new(&document("", |_| {}), "");
    shop.put("7", theirs());
    shop.mock.script(|request, _| match &*request.line {
        "POST /things" => Some(Reply::new(201, json!({"id": "7", "name": "ours"}))),
        _ => Some(Reply::new(403, "{}")),
    });
    let tainted = shop.create(json!({"name": "ours"})).value;
    shop.mock.script(|_, _| None);
    assert_first(&shop.delete(&tainted).errors, NotOurs, "not changed");
    shop.assert_only_read();
}

#[test]
fn a_successor_under_the_same_key_is_not_ours() {
    let shop = Shop::new(
        &document("uuid: {type: string, readOnly: true}", |_| {}),
        "",
    );
    let ours = shop.created(json!({"name": "ours"}));
    shop.put("1", json!({"id": "1", "uuid": "a", "name": "renamed"}));
    let ours = quietly(shop.refresh(&ours));
    shop.put("1", json!({"id": "1", "uuid": "b", "name": "theirs"}));
    assert_first(&shop.refresh(&ours).errors, NotOurs, "state rm");
}

#[test]
fn only_a_lasting_id_tells_a_successor_from_our_object() {
    let fields = "uid: {type: integer, readOnly: true}, urn: {type: string, readOnly: true},
        metadata: {readOnly: true, properties: {uid: {type: string}}}";
    for (before, after, is_ours) in [
        (
            json!({"id": "a", "uid": 9}),
            json!({"id": "b", "uid": 9}),
            false,
        ),
        (
            json!({"metadata": {"uid": "a"}}),
            json!({"metadata": {"uid": "b"}}),
            false,
        ),
        (json!({"id": "/ours/v1"}), json!({"id": "/ours/v2"}), true),
        (json!({"id": "0"}), json!({"id": "42"}), true),
        (json!({}), json!({"name": "ours.example.com"}), true),
    ] {
        let shop = Shop::new(&document(fields, by_name), "");
        let hold = |mut thing: Json| {
            thing
                .as_object_mut()
                .unwrap()
                .entry("name")
                .or_insert("ours".into());
            shop.put("ours", thing);
        };
        hold(before);
        let ours = quietly(shop.refresh(&quietly(shop.session.import("thing", "ours"))));
        hold(after.clone());
        // No refresh comes first, as in the apply of a saved plan.
        let report = shop.delete(&ours);
        assert_eq!(report.errors.is_empty(), is_ours, "{after}: {report:?}");
        assert_eq!(shop.mock.requests("DELETE").is_empty(), !is_ours);
    }
}

#[test]
fn a_key_is_taken_whatever_its_case_and_its_occupants_properties() {
    let shop = Shop::new(&document("", by_name), "");
    shop.put("prod", json!({"name": "prod", "keep_deleted_files": true}));
    assert_first(
        &shop.create(json!({"name": "prod"})).errors,
        Occupied,
        "import",
    );
    shop.put("Prod", json!({"name": "Prod"}));
    let ours = quietly(shop.refresh(&quietly(shop.session.import("thing", "Prod"))));
    assert_first(
        &shop.update(&ours, json!({"name": "prod"})).errors,
        Occupied,
        "nothing was sent",
    );
    shop.assert_only_read();
}

#[test]
fn an_id_that_an_update_changes_is_no_sign_of_another_object() {
    let shop = Shop::new(
        &document("uuid: {type: string, readOnly: true}", |_| {}),
        "",
    );
    let ours = shop.created(json!({"name": "ours"}));
    shop.put("1", json!({"id": "1", "uuid": "a", "name": "ours"}));
    let ours = quietly(shop.refresh(&ours));
    shop.mock.script(|request, store| {
        let new = json!({"id": "1", "uuid": "b", "name": "ours", "note": "new"});
        request
            .line
            .starts_with("PUT")
            .then(|| store.objects.insert("/things/1".into(), new));
        request.line.starts_with("PUT").then(|| Reply::new(204, ""))
    });
    let ours = shop
        .update(&ours, json!({"name": "ours", "note": "new"}))
        .into_result()
        .unwrap();
    assert_eq!(
        quietly(shop.refresh(&ours)).state.get("uuid").as_str(),
        Some("b")
    );
}

#[test]
fn a_chosen_key_is_read_before_the_create_and_before_a_rename() {
    let shop = Shop::new(&document("", by_name), "");
    shop.put("theirs", theirs());
    assert_first(
        &shop.create(json!({"name": "theirs"})).errors,
        Occupied,
        "import",
    );
    shop.assert_only_read();

    shop.put("ours", json!({"id": "1", "name": "ours"}));
    let imported = quietly(shop.session.import("thing", "ours"));
    let ours = quietly(shop.refresh(&imported));
    assert_first(
        &shop.update(&ours, json!({"name": "theirs"})).errors,
        Occupied,
        "nothing was sent",
    );
    shop.assert_only_read();
}

#[test]
fn a_look_that_fails_is_no_leave_to_create() {
    let shop = Shop::new(&document("", by_name), "");
    shop.mock.script(|_, _| Some(Reply::new(409, "{}")));
    assert_first(
        &shop.create(json!({"name": "ours"})).errors,
        Refused(409),
        "was not sent",
    );
    shop.assert_only_read();
}

#[test]
fn a_look_without_rights_suggests_no_gone_line() {
    let shop = Shop::new(&document("", by_name), "");
    shop.mock.script(|_, _| Some(Reply::new(401, "{}")));
    let errors = shop.create(json!({"name": "ours"})).errors;
    assert_first(&errors, Refused(401), "Check that the credentials");
    assert!(!errors[0].to_string().contains("`gone"), "{errors:#?}");
}

#[test]
fn an_upsert_is_sent_only_for_an_unused_name() {
    let shop = Shop::new(&document("", |_| {}), "creation: upsert");
    shop.put("9", theirs());
    assert_first(
        &shop.create(json!({"name": "Theirs"})).errors,
        Occupied,
        "the id \"9\"",
    );
    shop.assert_only_read();
    shop.created(json!({"name": "ours"}));
}

#[test]
fn an_answer_that_is_an_older_object_is_not_taken() {
    let listed = Shop::new(&document("", |_| {}), "");
    listed.put("9", theirs());
    answer_creates(&listed, 201, theirs());

    let unlisted = Shop::new(
        &document("", |paths| drop(remove(paths, "/things", "get"))),
        "",
    );
    let old = json!({"id": "9", "name": "theirs", "note": "hands off", "created_at": "2020-01-01T00:00:00Z"});
    answer_creates(&unlisted, 200, old);

    for shop in [listed, unlisted] {
        let report = shop.create(json!({"name": "theirs", "note": "ours"}));
        assert_first(&report.errors, Occupied, "already existed");
        assert!(report.value.state.is_null());
    }
}

#[test]
fn two_resources_never_hold_one_object() {
    let shop = Shop::new(
        &document("", |paths| drop(remove(paths, "/things", "get"))),
        "",
    );
    let config = json!({"name": "ours"});
    let first = shop.created(config.clone());
    answer_creates(&shop, 201, shop.object("1"));
    assert_first(
        &shop.session.create("thing", &config).errors,
        Occupied,
        "another resource",
    );

    // Under `create_before_destroy` the other is the object that this one is to replace.
    shop.next_run();
    shop.session
        .plan("thing", &first, &config)
        .into_result()
        .unwrap();
    assert_first(
        &shop.session.create("thing", &config).errors,
        Occupied,
        "another resource",
    );
}

#[test]
fn a_lost_create_does_not_take_a_namesake_with_other_values() {
    let shop = Shop::new(&document("", |_| {}), "unique_by: [name]");
    shop.mock.script(|request, store| {
        request.line.starts_with("POST").then(|| {
            store.objects.insert("/things/9".into(), theirs());
            Reply::new(502, "{}")
        })
    });
    let report = shop.create(json!({"name": "theirs", "note": "ours"}));
    assert_first(&report.errors, UnknownOutcome, "import it");
    assert!(report.value.state.is_null());
}

#[test]
fn a_write_of_the_whole_collection_is_sent_only_if_that_is_empty() {
    let shop = Shop::new(&document("", |_| {}), "creation: replace_all");
    shop.created(json!({"name": "first"}));
    assert_first(
        &shop.create(json!({"name": "second"})).errors,
        Occupied,
        "all the objects in it (1 at present)",
    );
}

#[test]
fn a_singleton_that_is_set_is_not_taken_over() {
    let one = body(yaml("{properties: {issuer: {type: string}}}"));
    let only = |paths: &mut Json| {
        *paths = json!({"/the/thing": {
            "get": {"responses": {"200": one}},
            "put": {"requestBody": one, "responses": {"201": one}},
            "delete": {"responses": {"204": {}}},
        }});
    };
    let shop = Shop::new(&document("", only), "");
    let set = |issuer: &str| {
        shop.mock
            .state()
            .store
            .objects
            .insert("/the/thing".into(), json!({"issuer": issuer}))
    };
    set("theirs");
    assert_first(
        &shop.create(json!({"issuer": "ours"})).errors,
        Occupied,
        "creation: adopt",
    );
    set("");
    let ours = shop.created(json!({"issuer": "ours"}));
    // A delete that only restores the defaults is a delete.
    shop.mock.script(|request, _| {
        Some(Reply::new(
            if request.line.starts_with("GET") {
                200
            } else {
                204
            },
            r#"{"issuer": "default"}"#,
        ))
    });
    quietly(shop.delete(&ours));
}

#[test]
fn a_search_matches_every_part_of_the_key_and_only_one_row() {
    let in_zones = |paths: &mut Json| {
        let delete = remove(paths, "/things/{id}", "delete");
        *paths = json!({"/things": paths["/things"], "/things/{zone}/{name}": {"delete": delete}});
    };
    let lines = "create: POST /things, read: GET /things, search: true, delete: 'DELETE /things/{zone}/{name}'";
    let shop = Shop::new(&document("zone: {type: string}", in_zones), lines);
    shop.put(
        "0",
        json!({"name": "www", "zone": "theirs", "note": "hands off"}),
    );
    let ours = shop.created(json!({"name": "www", "zone": "ours"}));
    assert!(ours.state.get("note").is_null());

    shop.put(
        "2",
        json!({"name": "www", "zone": "ours", "note": "a twin"}),
    );
    assert_first(&shop.refresh(&ours).errors, NotOurs, "More than one");
    shop.mock
        .state()
        .store
        .objects
        .retain(|path, _| path == "/things/0");
    assert!(quietly(shop.refresh(&ours)).state.is_null());
}
