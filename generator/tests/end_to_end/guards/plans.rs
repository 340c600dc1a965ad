//! A replacement was asked for, plans are quiet, and a destroy says what stays.

use serde_json::{Value as Json, json};
use tfsmith_runtime::DiagnosticKind::ChangedOutput;
use tfsmith_runtime::Plan;
use tfsmith_runtime::session::{Object, Report};
use xtask::tools::Cli;

use super::support::{Shop, assert_first, body, document, quietly, remove, yaml};
use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says};

in_both!(only_what_the_user_changes_and_allows_is_replaced);

const FIELDS: &str = "engine: {type: string}, size: {type: integer},
    encoding: {type: string, default: UTF8}, password: {type: string, format: password},
    disk: {properties: {kind: {type: string}, zone: {type: string}}},
    url: {type: string, readOnly: true}, host: {type: string, readOnly: true},
    updated_at: {type: string, readOnly: true}";

/// Only `name` and `note` can be updated, although there is a call that may resize.
fn databases() -> Json {
    document(FIELDS, |paths| {
        let mut update = remove(paths, "/things/{id}", "put");
        update["requestBody"] = body(yaml(
            "{properties: {name: {type: string}, note: {type: string}}}",
        ));
        paths["/things/{id}"]["patch"] = update;
        let resize = yaml(
            "{required: [size, why], properties: {size: {type: integer}, why: {type: string}}}",
        );
        paths["/things/{id}/resize"] = json!({"post": {"requestBody": body(resize)}});
        let settings = body(yaml("{properties: {public: {type: boolean}}}"));
        paths["/preferences"] = json!({
            "get": {"responses": {"200": settings}},
            "put": {"requestBody": settings, "responses": {"200": settings}},
        });
    })
}

fn set(mock: &Mock, name: &str, value: impl Into<Json>) {
    mock.state().store.objects.get_mut("/things/1").unwrap()[name] = value.into();
}

fn plan(shop: &Shop, object: &Object, config: Json) -> Report<Option<Plan>> {
    shop.session
        .plan("thing", &quietly(shop.refresh(object)), &config)
}

#[track_caller]
fn replaces(shop: &Shop, object: &Object, config: Json) -> bool {
    !plan(shop, object, config)
        .into_result()
        .unwrap()
        .unwrap()
        .replace
        .is_empty()
}

fn only_what_the_user_changes_and_allows_is_replaced(cli: Cli) {
    let (run, mock) = (
        Run::served(cli, "shop", &databases().to_string(), ""),
        Mock::start(),
    );
    let write = |settings: &str, arguments: &str| {
        run.write(&format!(
            "provider \"shop\" {{; endpoint = \"{}\"; {settings}; }}
             resource \"shop_preferences\" \"all\" {{ public = true }}
             resource \"shop_thing\" \"db\" {{; name = \"db\"; engine = \"15\"; disk = {{ kind = \"ssd\" }}; {arguments}; }}",
            mock.url
        ))
    };
    write("", "size = 1").apply();

    set(&mock, "engine", "15.5");
    set(&mock, "disk", json!({"kind": "nvme", "zone": "a"}));
    assert_says(
        &run.run("plan -detailed-exitcode", 0),
        &["differs on the server", "\"15.5\"", "nvme"],
    );
    write("", "size = 1; note = \"new\"").settle();

    write("", "size = 2").apply_fails(&["/resize", "allow_replacement"]);
    write("allow_replacement = [\"shop_thing.sise\"]", "size = 2")
        .apply_fails(&["no top-level attribute"]);
    assert!(mock.requests("DELETE").is_empty());
    write("allow_replacement = [\"shop_thing.size\"]", "size = 2").apply();
    assert_eq!(mock.object("/things/2")["size"], 2);

    assert_says(
        &run.run("plan -destroy", 0),
        &["from state only", "keeps its present values"],
    );
}

#[test]
fn a_create_only_value_is_replaced_only_for_a_change_of_meaning() {
    let shop = Shop::new(&databases(), "");
    let with = |more: Json| {
        let mut config = json!({"name": "db", "engine": "15"});
        config
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        config
    };
    let ours = shop.created(with(json!({"password": "kestrel"})));
    assert!(!replaces(&shop, &ours, with(json!({"encoding": "UTF8"}))));
    assert!(replaces(&shop, &ours, with(json!({"encoding": "LATIN1"}))));

    let moved = |password| with(json!({"password_wo": password, "password_wo_version": 1}));
    assert!(!replaces(&shop, &ours, moved("kestrel")));
    assert!(
        plan(&shop, &ours, moved("another")).errors[0]
            .to_string()
            .contains("allow_replacement")
    );

    set(&shop.mock, "engine", Json::Null);
    assert!(!shop.plans_change(&ours, &with(json!({"password": "kestrel"}))));
    set(&shop.mock, "engine", "15.5");
    assert!(!replaces(&shop, &ours, with(json!({"engine": "15.5"}))));
    assert!(replaces(&shop, &ours, with(json!({"engine": "16"}))));
}

#[test]
fn an_object_with_no_update_is_replaced_for_drift_and_not_for_what_its_create_overruled() {
    let shop = Shop::new(
        &document(FIELDS, |paths| drop(remove(paths, "/things/{id}", "put"))),
        "",
    );
    shop.mock.script(|request, store| {
        let reply = request
            .line
            .starts_with("POST")
            .then(|| store.serve(request))?;
        store.objects.get_mut("/things/1")?["size"] = 16.into();
        Some(reply)
    });
    let config = json!({"name": "db", "engine": "15", "size": 10});
    let ours = shop.create(config.clone()).into_result().unwrap();
    assert!(!replaces(&shop, &ours, config.clone()));
    set(&shop.mock, "engine", "16");
    assert!(replaces(&shop, &ours, config));
}

#[test]
fn an_imported_object_is_not_replaced_for_the_servers_own_change() {
    let shop = Shop::new(&databases(), "");
    shop.put("1", json!({"id": "1", "name": "db", "engine": "15.4"}));
    let ours = quietly(shop.refresh(&quietly(shop.session.import("thing", "1"))));
    set(&shop.mock, "engine", "15.5");
    assert!(!shop.plans_change(&ours, &json!({"name": "db", "engine": "15.4"})));
}

#[test]
fn an_output_is_unknown_only_on_evidence() {
    let shop = Shop::new(&databases(), "");
    let ours = shop.created(json!({"name": "prod-db", "note": "prod"}));
    set(&shop.mock, "url", "https://prod-db.example.com");
    set(&shop.mock, "host", "h1");
    let unknown = |object: &Object, config: Json| {
        let planned = plan(&shop, object, config).value.unwrap().planned;
        let unknown = planned
            .entries()
            .iter()
            .filter(|(_, value)| value.has_unknown());
        unknown.map(|(name, _)| name.clone()).collect::<Vec<_>>()
    };
    let (noted, renamed) = (
        json!({"name": "prod-db", "note": "new"}),
        json!({"name": "other", "note": "prod"}),
    );
    assert_eq!(unknown(&ours, noted), ["updated_at"]);
    assert_eq!(unknown(&ours, renamed.clone()), ["updated_at", "url"]);

    // Nothing hints that the host follows the name, until it is seen to.
    shop.mock.script(|request, store| -> Option<Reply> {
        if request.line.starts_with("PATCH") {
            store.objects.get_mut("/things/1")?["host"] = "h2".into();
            store.objects.get_mut("/things/1")?["url"] = "https://other.example.com".into();
        }
        None
    });
    let report = shop.update(&quietly(shop.refresh(&ours)), renamed);
    assert_first(&report.warnings, ChangedOutput, "`host`");
    assert_eq!(
        unknown(&report.value, json!({"name": "third", "note": "prod"})),
        ["host", "updated_at", "url"]
    );
    assert_eq!(
        unknown(&report.value, json!({"name": "other", "note": "new"})),
        ["updated_at"]
    );
}
