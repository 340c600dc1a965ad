//! The provider's default tags, in each form that tags have.

use serde_json::{Value as Json, json};
use xtask::tools::TERRAFORM;

use crate::guards::support::document;
use crate::support::mock::Mock;
use crate::support::{Run, assert_says};

const MAP: &str = "tags: {type: object, additionalProperties: {type: string}}";
const PAIRS: &str = "tags: {type: array, items: {type: object, required: [key], properties: {key: {type: string}, value: {type: string}, colour: {type: string}}}}";

struct Tagged {
    run: Run,
    mock: Mock,
}

impl Tagged {
    fn new(field: &str, config: &str) -> Self {
        let document = document(field, |_| {}).to_string();
        let (mut run, mock) = (
            Run::served(TERRAFORM, "shop", &document, config),
            Mock::start(),
        );
        run.module.set("SHOP_ENDPOINT", &mock.url);
        Self { run, mock }
    }

    fn write(&self, defaults: &str, own: &str) -> &Run {
        self.run.write(&format!(
            r#"provider "shop" {{; default_tags = {defaults}; }}; resource "shop_thing" "t" {{; name = "a"; tags = {own}; }}"#
        ))
    }

    /// Applies, and gives the tags of the first object that was ever made.
    #[track_caller]
    fn settle(&self, defaults: &str, own: &str) -> Json {
        self.write(defaults, own).settle();
        self.mock.object("/things/1")["tags"].clone()
    }

    fn put(&self, tags: Json) {
        let object = json!({"id": "1", "name": "a", "tags": tags});
        self.mock
            .state()
            .store
            .objects
            .insert("/things/1".into(), object);
    }
}

#[test]
fn a_map_takes_defaults_through_change_drift_and_removal() {
    let shop = Tagged::new(MAP, "");
    let all = json!({"env": "test", "team": "web"});
    assert_eq!(
        shop.settle(r#"{env = "test", team = "ops"}"#, r#"{team = "web"}"#),
        all
    );
    let state = shop.run.attributes("shop_thing.t");
    assert_eq!(
        (&state["tags"], &state["tags_all"]),
        (&json!({"team": "web"}), &all)
    );

    assert_eq!(shop.settle(r#"{env = "test", team = "web"}"#, "{}"), all);
    assert!(shop.mock.requests("PUT").is_empty());
    shop.put(json!({"env": "edited"}));
    assert_eq!(shop.settle(r#"{env = "test", team = "web"}"#, "{}"), all);

    let unknown = r#"{env = substr("live${timestamp()}", 0, 4)}"#;
    shop.write(unknown, r#"{a = "b"}"#).apply();
    assert_eq!(
        shop.mock.object("/things/1")["tags"],
        json!({"a": "b", "env": "live"})
    );
    assert_eq!(
        shop.settle(r#"{env = "live"}"#, "null"),
        json!({"env": "live"})
    );
    assert_eq!(shop.settle("null", "null"), json!({}));
}

#[test]
fn an_imported_list_keeps_its_order_and_the_tags_that_were_never_configured() {
    let shop = Tagged::new("tags: {type: array, items: {type: string}}", "");
    shop.put(json!(["managed", "theirs"]));
    shop.write(r#"["managed"]"#, r#"["theirs"]"#)
        .run("import shop_thing.t 1", 0);
    shop.run.assert_settled();
    assert_eq!(
        shop.run.attributes("shop_thing.t")["tags"],
        json!(["theirs"])
    );
    assert_eq!(
        shop.settle(r#"["new", "new"]"#, "null"),
        json!(["theirs", "new"])
    );
    assert_eq!(shop.settle("null", "null"), json!(["theirs"]));
}

#[test]
fn a_list_of_pairs_takes_defaults_from_a_map() {
    let shop = Tagged::new(PAIRS, "");
    let own = r#"[{key = "team", value = "web"}]"#;
    for env in ["test", "live"] {
        assert_eq!(
            shop.settle(&format!(r#"{{env = "{env}", team = "ops"}}"#), own),
            json!([{"key": "team", "value": "web"}, {"key": "env", "value": env}])
        );
    }
    assert_eq!(
        shop.settle("null", own),
        json!([{"key": "team", "value": "web"}])
    );
}

#[test]
fn defaults_never_replace_an_object() {
    let config = "resources: {thing: {attributes: {tags: {forces_replacement: true}}}}";
    let shop = Tagged::new(MAP, config);
    let all = json!({"env": "test", "team": "web"});
    assert_eq!(shop.settle(r#"{env = "test"}"#, r#"{team = "web"}"#), all);
    for defaults in [r#"{env = "live"}"#, "null"] {
        let plan = shop
            .write(defaults, r#"{team = "web"}"#)
            .run("plan -detailed-exitcode", 0);
        assert_says(
            &plan,
            &["`default_tags` cannot be applied to an existing object"],
        );
    }
    shop.write("{env = timestamp()}", r#"{team = "web"}"#)
        .assert_settled();
    shop.write(r#"{env = "live"}"#, r#"{team = "data"}"#)
        .settle();
    assert_eq!(
        shop.mock.object("/things/2")["tags"],
        json!({"env": "live", "team": "data"})
    );
}

#[test]
fn unset_tags_that_the_plan_has_not_seen_are_kept() {
    let shop = Tagged::new(MAP, "");
    shop.put(Json::Null);
    shop.write(r#"{team = "db"}"#, "null")
        .run("import shop_thing.t 1", 0);
    assert_says(
        &shop.run.run("plan -detailed-exitcode", 0),
        &["`default_tags` is not applied to an imported object"],
    );

    shop.put(json!({"owner": "ann"}));
    shop.run.run("plan -out=saved", 0);
    shop.put(json!({"owner": "ann", "backup": "daily"}));
    shop.run.run("apply saved", 0);
    assert_eq!(
        shop.mock.object("/things/1")["tags"],
        json!({"owner": "ann", "backup": "daily", "team": "db"})
    );
    shop.run.assert_settled();
}
