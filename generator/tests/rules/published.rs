//! Better inference, and providers that are already published.

use serde_json::{Value as Json, json};

use crate::coverage::rules;
use crate::support::{Project, breaks, named};

const RENAMED: &str = "pets
    published: {resources: {animal: {read: 'GET /pets/{id}', attributes: {name: {name: title}}}}}";

#[test]
fn published_names_stay_and_gen_says_that_better_ones_wait() {
    let project = Project::new(RENAMED);
    let summary = project.run("gen");
    assert!(
        summary.contains("held back for `tfsmith gen --adopt [NAME]...`: animal"),
        "{summary}"
    );
    let spec = project.spec();
    assert_eq!(
        named(&named(&spec["resources"], "animal")["attributes"], "title")["wire"],
        "name"
    );
    assert!(
        project
            .run("explain animal")
            .contains("# published, in tfsmith.lock")
    );
}

#[test]
fn adopting_takes_them_with_moved_support_and_an_upgrade() {
    for line in [
        "gen --adopt",
        "gen --adopt animal",
        "gen --adopt pet",
        "gen --adopt shop_animal",
    ] {
        let project = Project::new(RENAMED);
        project.run(line);
        let spec = project.spec();
        let pet = named(&spec["resources"], "pet");
        assert_eq!(
            (&pet["moved_from"][0], &pet["version"]),
            (&"shop_animal".into(), &1.into())
        );
        assert_eq!(
            pet["upgrades"][0]["changes"][0]["rename"][1]["title"],
            "name"
        );
        assert_eq!(
            named(&spec["data_sources"], "pets")["read"]["path"],
            "/pets"
        );
        assert!(!project.run("gen").contains("--adopt"));
    }
}

#[test]
fn adopting_accepts_no_other_break_and_no_unknown_name() {
    let project = Project::new(&format!(
        "{RENAMED}; config: {{exclude: {{names: ['*s']}}}}"
    ));
    let (is_done, text) = project.try_run("gen --adopt");
    assert!(
        !is_done
            && text.contains("1 breaking change since")
            && text.contains("`shop_animals` is removed"),
        "{text}"
    );
    let (is_done, text) = project.try_run("gen --adopt aminal");
    assert!(
        !is_done && text.contains("did you mean `animal`?"),
        "{text}"
    );
}

#[test]
fn a_published_shape_stays_until_it_is_adopted() {
    let project = Project::new(
        "GET /firewall -> {rules: [string], account: string}
         published: {data_sources: {firewall: {response_envelope: rules}}}",
    );
    assert!(project.run("gen").contains("data.firewall"));
    assert_eq!(
        project.spec()["data_sources"][0]["attributes"][0]["name"],
        "items"
    );
    project.run("gen --adopt data.firewall");
    assert_eq!(
        named(&project.spec()["data_sources"][0]["attributes"], "account")["type"],
        "string"
    );
}

#[test]
fn a_list_that_was_published_as_an_object_stays_one() {
    let project = Project::new(
        "GET /places -> {countries: [string], total: int}
         published: {data_sources: {places: {response_envelope: ''}}}",
    );
    let attributes = || project.spec()["data_sources"][0]["attributes"].clone();
    project.run("gen");
    assert_eq!(named(&attributes(), "total")["type"], "integer");
    project.run("gen --adopt");
    assert_eq!(attributes()[0]["name"], "items");
}

#[test]
fn a_harmless_gain_applies_at_once_and_is_listed() {
    let project = Project::new("pets; published: {resources: {pet: {update: none}}}");
    let summary = project.run("gen");
    assert!(
        summary.contains("`name` no longer forces replacement"),
        "{summary}"
    );
}

/// Each rule's own example is checked in this way too. This one has several idioms at once.
#[test]
fn any_rule_can_be_deleted_from_under_a_published_provider() {
    let project = Project::new(
        "Pet = {id: string readOnly, name!: string, password: string, tags: [string], owner: {id: int}}
         POST /shops/{shop}/pets {pet: Pet} -> 201 {pet: Pet}
         GET /shops/{shop}/pets?page!:int&kind -> {pets: [Pet], total: int}
         GET /shops/{shop}/pets/{id} -> {pet: Pet}
         PATCH /shops/{shop}/pets/{id} {pet: {name: string, password: string}} -> {pet: Pet}
         PUT /shops/{shop}/pets/{id}/tags {tags: [string]}
         POST /shops/{shop}/pets/{id}/feed {grams!: int}
         DELETE /shops/{shop}/pets/{id} -> 204
         POST /login {user!: string} -> {token: string}; POST /logout",
    );
    let spec = project.spec();
    for section in [
        "resources",
        "data_sources",
        "ephemeral_resources",
        "actions",
    ] {
        assert!(spec[section][0].is_object(), "{section}");
    }
    let published = project.build_without(None, None);
    for rule in rules() {
        let breaks = breaks(&project.build_without(Some(&rule), Some(&published)));
        assert!(breaks.is_empty(), "{rule}: {breaks:#?}");
    }
}

fn pets_with(properties: &str) -> String {
    format!(
        "pets; Pet = {{id: string readOnly, {properties}}}; New = {{{properties}}}; Change = {{{properties}}}"
    )
}

fn pet_attribute(project: &Project, name: &str) -> Json {
    named(
        &named(&project.spec()["resources"], "pet")["attributes"],
        name,
    )
    .clone()
}

#[test]
fn a_field_that_the_api_widens_keeps_its_type_until_it_is_adopted() {
    for (narrow, wide) in [
        ("int", "{anyOf: [int, [int]]}"),
        ("int", "{$: {type: [integer, string]}}"),
        ("[string]", "{oneOf: [string, [string]]}"),
        ("{'*': string}", "{anyOf: [{'*': string}, {'*': [string]}]}"),
        ("{limit!: int}", "{oneOf: [string, {limit!: int}]}"),
        ("{limit: int}", "any"),
        ("bool", "any"),
    ] {
        let project = Project::new(&pets_with(&format!("rule: {narrow}")));
        project.run("gen");
        let outline = |attribute: Json| {
            let child = &attribute["type"]["object"][0];
            match child.is_object() {
                true => json!([child["name"], child["type"], child["mode"]]),
                false => attribute["type"].clone(),
            }
        };
        let before = outline(pet_attribute(&project, "rule"));
        project.change_api(&pets_with(&format!("rule: {wide}")));
        assert!(project.run("gen").contains("--adopt"), "{wide}");
        project.run("gen --check");
        assert_eq!(outline(pet_attribute(&project, "rule")), before, "{wide}");
        let (_, adopted) = project.try_run("gen --adopt --check");
        assert!(adopted.contains("is out of date"), "{wide}: {adopted}");
    }
}

#[test]
fn a_change_that_makes_the_published_schema_wrong_is_a_break() {
    for (old, new, expected) in [
        ("a: string", "a: int", "`a` changes from string to number"),
        (
            "a: bool",
            "a: {anyOf: [int, [int]]}",
            "`a` changes from bool to dynamic",
        ),
        (
            "a: {b: int readOnly}",
            "a: {b: bool readOnly}",
            "`a.b` changes from number",
        ),
        ("a: int", "a!: int", "`a` becomes required"),
        ("a: {b: int}", "a: {b!: int}", "`a.b` becomes required"),
        ("a: int", "a: int readOnly", "`a` becomes read-only"),
        ("a: int", "a: int, b!: int", "`b` is added, and is required"),
        (
            "a: {b: int}",
            "a: {b: int, c!: int}",
            "`a.c` is added, and is required",
        ),
        ("a: int, b: int", "a: int", "`b` is removed"),
        ("a: {b: int, c: int}", "a: {b: int}", "`a.c` is removed"),
        (
            "a: {b: int, c: int readOnly}",
            "a: {b: int}",
            "`a.c` is removed",
        ),
        ("a: int", "a: int maximum=3", "`a` now needs at most 3"),
    ] {
        let project = Project::new(&pets_with(old));
        project.run("gen");
        project.change_api(&pets_with(new));
        let (is_done, text) = project.try_run("gen");
        let expected = format!("resource `shop_pet`: {expected}");
        assert!(!is_done && text.contains(&expected), "{new}: {text}");
    }
}

#[test]
fn an_update_that_the_api_takes_away_is_a_break() {
    for (change, expected) in [
        ("Change = {age: int}", "`name` now forces replacement"),
        ("-PATCH /pets/{id}", "loses its update"),
    ] {
        let project = Project::new("pets; published: {}");
        project.change_api(&format!("pets; {change}"));
        let (is_done, text) = project.try_run("gen");
        assert!(!is_done && text.contains(expected), "{text}");
    }
}

#[test]
fn a_kept_shape_outlasts_other_changes_to_the_api() {
    let project = Project::new(&format!(
        "{}; published: {{resources: {{pet: {{attributes: {{size: {{type: json, mode: optional}}}}}}}}}}",
        pets_with("size!: int")
    ));
    project.change_api(&pets_with("size!: int, colour: string"));
    assert!(project.run("gen").contains("`colour` is added"));
    let size = pet_attribute(&project, "size");
    assert_eq!(
        (&size["type"], &size["mode"]),
        (&json!("json"), &json!("optional"))
    );
}

#[test]
fn what_is_no_longer_inferred_stays_and_is_deprecated() {
    let project = Project::new(
        "pets; POST /pets/feed {grams: int}
         published: {actions: {feed: {invoke: POST /pets/feed}}, resources: {pet: {attributes: {note: {type: string, mode: optional}}}}}",
    );
    project.run("gen");
    project.run("gen --check");
    assert_eq!(
        named(&project.spec()["actions"], "feed")["deprecated"],
        true
    );
    project.assert_config_changes_nothing(&project.run("explain --as-config"));
    let flags = pet_attribute(&project, "note")["flags"].to_string();
    assert!(flags.contains("deprecated"), "{flags}");
}

#[test]
fn an_update_that_erases_data_is_given_up_at_once() {
    let project = Project::new(&format!("{}; published: {{}}", pets_with("image: string")));
    project.change_api(&pets_with(
        "image: string description=Changing~this~erases~all~data.",
    ));
    assert!(
        project
            .run("gen")
            .contains("`image` now forces replacement")
    );
}

#[test]
fn an_excluded_name_outlasts_the_rule_that_gave_it() {
    let project = Project::new(
        "GET /teams/{team}/members -> [string]; config: {exclude: {names: [team_members]}}",
    );
    let published = project.build_without(None, None);
    let upgraded = project.build_without(Some("named_for_parent"), Some(&published));
    assert!(upgraded.spec.data_sources.is_empty());
}

#[test]
fn the_lock_changes_nothing_that_the_configuration_still_says() {
    let project = Project::new(
        "pets; Pet = {id: string readOnly, name!: string, tags: [string], size: int}
         config: {resources: {pet: {attributes: {note: {type: string, mode: optional}, kind: {constant: a}, tags: {type: set}, size: {name: weight, type: string}, name: {request_name: title}}}}}",
    );
    let first = project.spec();
    project.run("gen");
    assert!(!project.run("gen").contains("--adopt"));
    assert_eq!(project.spec(), first);
}

#[test]
fn hiding_a_required_secret_in_a_list_is_no_break() {
    let shown = "{resources: {pet: {attributes: {logins.password: {sensitive: false}}}}}";
    let lines = pets_with("logins: [{password!: string}]");
    let project = Project::new(&format!("{lines}; published: {shown}"));
    assert!(project.run("gen").contains("`logins.password_wo` is added"));
}
