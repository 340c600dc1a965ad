//! The provider's limits on requests, and creates against a server that drops some.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use xtask::tools::TERRAFORM;

use crate::guards::support::{Shop, by_name, document, quietly, remove, specification};
use crate::support::Run;
use crate::support::mock::{Mock, Reply, Store};

fn served(config: &str, settings: &str) -> (Run, Mock) {
    let document = document("", |_| {}).to_string();
    let (run, mock) = (
        Run::served(TERRAFORM, "shop", &document, config),
        Mock::start(),
    );
    let block = format!(
        "provider \"shop\" {{\n endpoint = {:?}\n {settings}\n}}",
        mock.url
    );
    run.file("provider.tf", &block);
    (run, mock)
}

fn things(count: usize) -> String {
    format!(r#"resource "shop_thing" "t" {{; count = {count}; name = "n${{count.index}}"; }}"#)
}

#[test]
fn a_server_that_drops_six_of_twenty_creates_ends_with_each_object_once() {
    let (run, mock) = served("", "");
    mock.script(|request, _| match (&*request.line, request.repeat) {
        ("POST /things", 2 | 5 | 8) => Some(Reply::new(503, "")),
        ("POST /things", 3 | 11 | 14) => Some(Reply::hang_up()),
        _ => None,
    });
    let text = run.write(&things(20)).settle();
    assert!(!text.contains("Warning: The thing"), "{text}");
    let objects = mock.state().store.objects.clone();
    let names: BTreeSet<_> = objects.values().map(|o| o["name"].to_string()).collect();
    assert_eq!((objects.len(), names.len()), (20, 20));
    assert_eq!(mock.requests("POST").len(), 26);
}

/// How many creates are sent if the first gets `reply`, and whether the create succeeds.
fn creates(shop: Shop, takes_effect: bool, reply: fn() -> Reply) -> (usize, bool) {
    shop.created(json!({"name": "sibling"}));
    shop.mock.script(move |request, store| {
        let is_first = request.line.starts_with("POST") && request.repeat == 0;
        if is_first && takes_effect {
            store.serve(request);
        }
        is_first.then(reply)
    });
    let report = shop.session.create("thing", &json!({"name": "one"}));
    (shop.mock.requests("POST").len(), report.errors.is_empty())
}

#[test]
fn a_create_is_not_repeated_without_proof() {
    let listed = || Shop::new(&document("", |_| {}), "");
    let unlisted = || {
        Shop::new(
            &document("", |paths| _ = remove(paths, "/things", "get")),
            "",
        )
    };
    let unavailable = || Reply::new(503, "");
    std::thread::scope(|scope| {
        let cases = [
            scope.spawn(|| creates(listed(), true, unavailable)),
            scope.spawn(|| creates(listed(), true, Reply::hang_up)),
            scope.spawn(|| creates(listed(), false, || Reply::new(504, ""))),
            scope.spawn(|| creates(unlisted(), false, unavailable)),
        ];
        for case in cases {
            assert_eq!(case.join().unwrap(), (1, false));
        }
    });
}

#[test]
fn a_list_that_lacks_this_runs_objects_proves_nothing() {
    let shop = Shop::new(&document("", |_| {}), "");
    shop.mock
        .script(|request, store| match (&*request.line, request.repeat) {
            ("GET /things", _) => Some(Reply::new(200, "[]")),
            ("POST /things", 1) => Some(store.serve(request)).map(|_| Reply::hang_up()),
            _ => None,
        });
    shop.created(json!({"name": "one"}));
    let report = shop.session.create("thing", &json!({"name": "two"}));
    assert!(
        report.errors[0]
            .to_string()
            .contains("may have taken effect")
    );
    assert_eq!(shop.mock.requests("POST").len(), 2);
}

#[test]
fn a_list_that_has_shown_no_new_object_proves_nothing() {
    let shop = Shop::new(&document("", |_| {}), "");
    shop.mock.script(|request, store| match &*request.line {
        "GET /things" => Some(Reply::new(200, "[]")),
        "POST /things" => Some(store.serve(request)).map(|_| Reply::new(502, "")),
        _ => None,
    });
    let error = shop.create(json!({"name": "one"})).errors[0].to_string();
    assert!(error.contains("may have taken effect"), "{error}");
    assert_eq!(shop.mock.requests("POST").len(), 1);
}

#[test]
fn a_namesake_with_values_that_were_not_sent_is_not_taken() {
    let shop = Shop::new(&document("", |_| {}), "unique_by: [name]");
    shop.mock.script(|request, store| {
        request.line.starts_with("POST").then(|| {
            let theirs = json!({"id": "9", "name": "one", "note": "theirs"});
            store.objects.insert("/things/9".into(), theirs);
            Reply::new(504, "")
        })
    });
    let error = shop.create(json!({"name": "one"})).errors[0].to_string();
    assert!(error.contains("may have taken effect"), "{error}");
}

#[test]
fn a_first_create_that_shows_only_after_its_repeat_is_reported() {
    let shop = Shop::new(&document("", |_| {}), "");
    shop.created(json!({"name": "sibling"}));
    shop.mock
        .script(|request, store| match (&*request.line, request.repeat) {
            ("POST /things", 0) => Some(Reply::hang_up()),
            ("POST /things", _) => Some(store.serve(request)).and(None),
            _ => None,
        });
    let report = shop.session.create("thing", &json!({"name": "one"}));
    assert!(report.warnings[0].to_string().contains("created twice"));
}

#[test]
fn repeats_at_the_same_time_do_not_suspect_each_others_objects() {
    let shop = Shop::new(&document("", |_| {}), "");
    shop.created(json!({"name": "sibling"}));
    shop.mock.script(|request, _| {
        (request.line == "POST /things" && request.repeat < 6).then(|| Reply::new(503, ""))
    });
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| quietly(shop.session.create("thing", &json!({"name": "twin"}))));
        }
    });
    assert_eq!(shop.mock.state().store.objects.len(), 7);
}

#[test]
fn a_create_is_repeated_if_its_chosen_key_is_still_free() {
    let shop = Shop::new(&document("", by_name), "key: name");
    shop.mock.script(
        |request, store: &mut Store| match (&*request.line, request.repeat) {
            ("POST /things", 0) => Some(Reply::hang_up()),
            ("POST /things", _) => {
                store.objects.insert("/things/one".into(), request.json());
                Some(Reply::new(201, request.json()))
            }
            _ => None,
        },
    );
    shop.created(json!({"name": "one"}));
    assert_eq!(shop.mock.requests("POST").len(), 2);
}

#[test]
fn max_retries_counts_every_cause() {
    let shop = Shop::new(&document("", |_| {}), "");
    let thing = shop.created(json!({"name": "one"}));
    for most in [0, 2] {
        shop.mock
            .script(|request, _| Some(Reply::new([503, 429][request.repeat % 2], "")));
        let settings: Json = json!({"endpoint": shop.mock.url, "max_retries": most});
        shop.session.configure(&settings).into_result().unwrap();
        assert!(shop.session.read("thing", &thing).into_result().is_err());
        assert_eq!(shop.mock.requests("GET").len(), most + 1);
    }
}

#[test]
fn a_used_up_quota_holds_requests_back_until_the_timeout() {
    let (run, mock) = served("", "");
    mock.script(|request, store| Some(store.serve(request).header("RateLimit", "a;r=0;t=200")));
    run.write(r#"resource "shop_thing" "t" {; name = "a"; timeouts { create = "3s" }; }"#)
        .apply_fails(&["the turn of POST /things", "was not sent"]);
    assert_eq!(mock.requests("").len(), 1);
}

#[test]
fn the_authors_default_limits_requests_in_flight_and_ctrl_c_ends_the_wait() {
    let mut specification = specification(&document("", |_| {}), "");
    let settings = specification["provider"]["settings"]
        .as_array_mut()
        .unwrap();
    let is_limit = |setting: &&mut Json| setting["role"] == "control:max_concurrent_requests";
    settings.iter_mut().find(is_limit).unwrap()["attribute"]["fallback"] = "1".into();
    let shop = Shop::of(specification);
    let thing = shop.created(json!({"name": "one"}));
    shop.mock.script(|_, _| Some(Reply::hang_up().after(600)));
    std::thread::scope(|scope| {
        let unanswered = scope.spawn(|| shop.session.read("thing", &thing));
        while shop.mock.requests("").is_empty() {
            std::thread::yield_now();
        }
        let waiting = scope.spawn(|| shop.session.read("thing", &thing));
        let config = json!({"name": "two", "timeouts": {"create": "1s"}});
        let error = shop.session.create("thing", &config).errors.remove(0);
        assert!(error.to_string().contains("was not sent"), "{error}");
        shop.session.stop();
        for call in [unanswered, waiting] {
            let error = call.join().unwrap().errors.remove(0);
            assert!(
                error.to_string().starts_with("Interrupted while"),
                "{error}"
            );
        }
    });
    assert_eq!(shop.mock.requests("").len(), 1);
}

#[test]
fn a_bad_or_unknown_limit_is_refused() {
    let (mut run, _mock) = served("", "requests_per_second = 0\n max_retries = 1.5");
    run.write(&things(1)).apply_fails(&[
        "`requests_per_second` must be above 0",
        "`max_retries` must be a whole number",
    ]);
    run.file(
        "provider.tf",
        "provider \"shop\" { max_retries = length(timestamp()) }",
    );
    run.apply_fails(&["`max_retries` is not known until apply"]);
    run.file("provider.tf", "");
    run.module.set("SHOP_MAX_CONCURRENT_REQUESTS", "0");
    run.apply_fails(&["SHOP_MAX_CONCURRENT_REQUESTS must be at least 1"]);
}
