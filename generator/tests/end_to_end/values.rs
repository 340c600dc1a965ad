//! Values, validators and plans, as the CLIs see them.

use serde_json::json;
use xtask::tools::Cli;

use crate::guards::support::{Shop, document};
use crate::support::mock::Mock;
use crate::support::{Run, assert_says};

in_both!(
    numbers_are_exact_and_unknowns_may_be_refined,
    validators_point_at_the_argument,
    a_hand_written_resource_plans_and_upgrades
);

fn numbers_are_exact_and_unknowns_may_be_refined(cli: Cli) {
    let mock = Mock::start();
    let run = Run::lab_in(cli, &mock);
    run.write(
        r#"resource "lab_widget" "w" {; name = "a"; size = 123456789012345678901234567890; ratio = 0.1; extra = jsonencode({ n = 9007199254740993 }); }
        resource "lab_merge" "m" { name = "pre-${lab_widget.w.id}" }"#,
    )
    .settle();
    assert_says(
        &mock.last("POST /widgets").body,
        &[
            r#""size":123456789012345678901234567890"#,
            r#""ratio":0.1"#,
            r#""n":9007199254740993"#,
        ],
    );
    assert_eq!(mock.object("/merges/2")["name"], "pre-1");
}

fn validators_point_at_the_argument(cli: Cli) {
    let run = Run::snapshot(cli, "lab");
    run.write(r#"resource "lab_widget" "w" {; name = "Far too long"; size = 0; colour = "blue"; extra = "{"; source = { git = {}, image = {} }; }"#);
    assert_says(
        &run.run("validate", 1),
        &[
            "2: name = \"Far too long\" `name` must match the pattern",
            "`name` must have at most 10 characters",
            "3: size = 0 `size` must be at least 1",
            "`colour` must be one of \"red\", \"green\"",
            "`extra` cannot be a plain string",
            "`source` must set exactly one of `git`, `image`",
        ],
    );
}

fn a_hand_written_resource_plans_and_upgrades(cli: Cli) {
    let run = Run::lab_in(cli, &Mock::start());
    let scratch = |zone: &str, amount: u32| {
        format!(
            r#"resource "lab_scratch" "s" {{; zone = "{zone}"; amount = {amount}; anything = {{ a = [1, "x"], b = null }}; tags = ["b", "a"]; rule {{ port = 80 }}; }}"#
        )
    };
    run.write(&scratch("north", 1)).settle();
    assert_eq!(
        run.attributes("lab_scratch.s")["rule"],
        json!([{ "action": "allow", "port": 80 }])
    );

    let mut state = run.state();
    let instance = &mut state["resources"][0]["instances"][0];
    (instance["attributes"]["area"], instance["schema_version"]) =
        (instance["attributes"]["zone"].take(), 0.into());
    run.file("terraform.tfstate", &state.to_string());
    run.assert_settled();

    run.write(&scratch("north", 2))
        .assert_plans(&["id = \"s1\"", "revision = 1 -> (known after apply)"]);
    run.write(&scratch("south", 1))
        .assert_plans(&["forces replacement"]);
    run.write(&scratch("north", 0))
        .assert_plans(&["1 -> 0 # forces replacement"]);
}

#[test]
fn a_blank_that_no_request_may_hold_is_imported_as_null() {
    let rules = "{type: array, items: {properties: {action: {type: string}, range: {type: string, minLength: 1}}}}";
    let fields = format!("tier: {{type: string, enum: [gold, tin]}}, rules: {rules}");
    let shop = Shop::new(&document(&fields, |_| {}), "");
    let rules = json!([{"action": "", "range": ""}]);
    shop.put(
        "1",
        json!({"id": "1", "name": "a", "note": "", "tier": "", "rules": rules}),
    );
    let imported = shop.session.import("thing", "1").into_result().unwrap();
    let state = shop.refresh(&imported).into_result().unwrap().state;
    let shown = ["note", "tier", "rules"].map(|name| serde_json::Value::from(state.get(name)));
    let rules = json!([{"action": "", "range": null}]);
    assert_eq!(shown, [json!(""), json!(null), rules]);
}
