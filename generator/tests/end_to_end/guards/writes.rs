//! A write took, and an update loses nothing.

use serde_json::{Value as Json, json};
use tfsmith_runtime::DiagnosticKind::{IgnoredWrite, WouldDropSecret};

use super::support::{Shop, assert_first, document, quietly, remove};
use crate::support::mock::Reply;

const FIELDS: &str = "access: {type: string, enum: [private, public]}, kms: {type: string},
    tags: {type: array, items: {type: string}},
    labels: {type: object, additionalProperties: {type: string}},
    rules: {type: array, items: {properties: {port: {type: integer}, action: {type: string}}}},
    password: {type: string, format: password}";

/// From now on, every answer shows the thing with these values.
fn show(shop: &Shop, values: Json) {
    let mut thing = json!({"id": "1", "name": "ours"});
    thing
        .as_object_mut()
        .unwrap()
        .extend(values.as_object().unwrap().clone());
    shop.mock.script(move |request, _| match &*request.line {
        "GET /things" => Some(Reply::new(200, "[]")),
        _ => Some(Reply::new(200, &thing)),
    });
}

#[test]
fn a_value_that_is_overruled_or_dropped_is_no_respelling() {
    let shop = Shop::new(&document(FIELDS, |_| {}), "");
    let config = json!({
        "name": "ours", "access": "private", "kms": "key", "tags": ["a", "b"],
        "labels": {"team": "web", "tier": "gold"},
    });
    show(
        &shop,
        json!({"access": "public", "kms": null, "tags": ["a"], "labels": {"team": "web"}}),
    );
    let report = shop.create(config.clone());
    let warned: Vec<_> = report
        .warnings
        .iter()
        .map(|warning| warning.to_string().split('`').nth(1).unwrap().to_owned())
        .collect();
    assert_eq!(warned, ["access", "kms", "tags", "labels[\"tier\"]"]);
    assert!(shop.plans_change(&report.value, &config));
}

#[test]
fn a_value_that_is_respelled_or_hidden_is_stored() {
    let shop = Shop::new(&document(FIELDS, |_| {}), "");
    let config = json!({
        "name": "ours", "access": "private", "kms": "key", "password": "kestrel",
        "tags": ["10.0.0.1/32"], "labels": {"Cost-Centre": "7"},
    });
    show(
        &shop,
        json!({"access": "PRIVATE", "password": null, "tags": ["10.0.0.1"], "labels": {"cost_centre": "7"}}),
    );
    assert!(!shop.plans_change(&shop.created(config.clone()), &config));
}

#[test]
fn an_ignored_change_inside_an_element_is_seen() {
    let shop = Shop::new(&document(FIELDS, |_| {}), "");
    let with = |action| json!({"name": "ours", "rules": [{"port": 22, "action": action}]});
    let ours = shop.created(with("allow"));
    show(&shop, with("allow"));
    let report = shop.update(&ours, with("deny"));
    assert_first(&report.warnings, IgnoredWrite, "rules[0].action");
    assert!(shop.plans_change(&report.value, &with("deny")));
}

#[test]
fn a_status_of_failure_that_no_document_lists_fails_the_create() {
    let shop = Shop::new(&document("", |_| {}), "");
    show(&shop, json!({"state": "CREATE_FAILED"}));
    let report = shop.create(json!({"name": "ours"}));
    assert!(report.errors[0].to_string().contains("CREATE_FAILED"));
    // The failure is not that of a later update.
    quietly(shop.update(&report.value, json!({"name": "Ours"})));
}

#[test]
fn an_update_whose_job_is_never_seen_needs_the_object_to_show_it() {
    let shop = Shop::new(&document(FIELDS, |_| {}), "");
    let ours = shop.created(json!({"name": "ours"}));
    shop.mock.script(|request, store| {
        request.line.starts_with("PUT").then(|| {
            store.serve(request);
            store
                .objects
                .values_mut()
                .for_each(|thing| thing["password"] = Json::Null);
            Reply::new(202, "").header("Operation-Location", "/jobs/lost")
        })
    });
    let unseen = shop.update(&ours, json!({"name": "ours", "password": "kestrel"}));
    assert!(
        unseen.errors[0]
            .to_string()
            .contains("never seen to succeed")
    );
    assert_eq!(unseen.value.state, ours.state);
    quietly(shop.update(&ours, json!({"name": "renamed"})));
}

#[test]
fn a_put_does_not_drop_a_secret_that_is_hidden_in_another_way() {
    let fields =
        "password: {type: string, format: password}, has_password: {type: boolean, readOnly: true}";
    for (name, shown) in [
        ("password", json!("sk-...a1b2")),
        ("has_password", json!(true)),
    ] {
        let shop = Shop::new(&document(fields, |_| {}), "");
        let ours = shop.created(json!({"name": "ours"}));
        shop.put("1", json!({"id": "1", "name": "ours", name: shown}));
        let report = shop.update(&quietly(shop.refresh(&ours)), json!({"name": "renamed"}));
        assert_first(&report.errors, WouldDropSecret, "`password`");
    }
}

#[test]
fn a_put_does_not_drop_a_secret_that_reads_back_masked() {
    let renamed = || json!({"name": "renamed"});
    for (property, lines) in [
        (
            "password",
            "attributes: {password: {kept_if_omitted: true}}",
        ),
        (
            "api_token",
            "attributes: {api_token: {type: string, mode: optional, sensitive: true, kept_if_omitted: true}}",
        ),
    ] {
        for lines in ["", lines] {
            let shop = Shop::new(&document(FIELDS, |_| {}), lines);
            let ours = shop.created(json!({"name": "ours"}));
            shop.put(
                "1",
                json!({"id": "1", "name": "ours", property: "********"}),
            );
            let report = shop.update(&quietly(shop.refresh(&ours)), renamed());
            match lines {
                "" => assert_first(&report.errors, WouldDropSecret, property),
                _ => assert!(report.errors.is_empty(), "{report:?}"),
            }
            assert_eq!(shop.mock.requests("PUT").is_empty(), lines.is_empty());
        }
    }
}

#[test]
fn a_mask_that_is_copied_into_the_configuration_is_not_sent() {
    let labels = json!({"host": "h", "password": "********"});
    let shop = Shop::new(&document(FIELDS, |_| {}), "");
    let ours = shop.created(json!({"name": "ours"}));
    shop.put("1", json!({"id": "1", "name": "ours", "labels": labels}));
    let config = json!({"name": "renamed", "labels": labels});
    let report = shop.update(&quietly(shop.refresh(&ours)), config);
    assert_first(&report.errors, WouldDropSecret, "labels[\"password\"]");
    assert!(shop.mock.requests("PUT").is_empty());
}

#[test]
fn a_warning_quotes_only_the_parts_that_differ() {
    let shop = Shop::new(&document(FIELDS, |_| {}), "");
    show(&shop, json!({"tags": ["kestrel"]}));
    let report = shop.create(json!({"name": "ours", "tags": ["kestrel", "merlin"]}));
    assert_first(&report.warnings, IgnoredWrite, "tags");
    let warnings = format!("{:?}", report.warnings);
    assert!(warnings.contains("nothing at `tags[1]`"), "{warnings}");
    assert!(!warnings.contains("kestrel"), "{warnings}");
}

#[test]
fn a_patch_leaves_out_a_map_with_a_mask_and_refuses_to_change_it() {
    let patched = document(FIELDS, |paths| {
        paths["/things/{id}"]["patch"] = remove(paths, "/things/{id}", "put");
    });
    let shop = Shop::new(&patched, "");
    let labels = |host| json!({"host": host, "password": "********"});
    let ours = shop.created(json!({"name": "ours"}));
    shop.put(
        "1",
        json!({"id": "1", "name": "ours", "labels": labels("a")}),
    );
    let ours = quietly(shop.refresh(&ours));

    let report = shop.update(&ours, json!({"name": "ours", "labels": labels("b")}));
    assert_first(&report.errors, WouldDropSecret, "password");
    let report = shop.update(&ours, json!({"name": "renamed", "labels": labels("a")}));
    assert!(report.errors.is_empty(), "{report:?}");
    assert_eq!(shop.object("1")["name"], "renamed");
    assert_eq!(shop.object("1")["labels"], labels("a"));
    assert!(!shop.mock.last("PATCH").body.contains("labels"));
}
