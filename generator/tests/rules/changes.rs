//! Changing a field in place, and the spellings of its value.

use serde_json::json;

use crate::support::{Project, Rule, named};

/// Whether a change to this attribute of a pet replaces it.
#[track_caller]
fn replaces(lines: &str, attribute: &str) -> bool {
    let spec = Project::new(&format!("pets; {lines}")).spec();
    let attributes = &named(&spec["resources"], "pet")["attributes"];
    let flags = &named(attributes, attribute)["flags"];
    flags.to_string().contains("forces_replacement")
}

#[test]
fn a_field_has_a_call_of_its_own() {
    Rule("own_endpoint")
        .check(
            "pets; New = {name!: string, tags: [string]}; PUT /pets/{id}/tags {names: [string]}",
            "pet.call_for_tags: PUT /pets/{id}/tags",
        )
        .near_miss("-PUT /pets/{id}/tags; POST /pets/{id}/tags {names: [string]}");
    Rule("changing_verb")
        .check(
            "pets; New = {name!: string, cage_size: int}; POST /pets/{id}/resize-cage {size!: int}",
            "pet.call_for_cage_size: POST /pets/{id}/resize-cage",
        )
        .near_miss("POST /pets/{id}/resize-cage {size!: int, reason!: string}")
        .near_miss("POST /pets/{id}/resize-cage {size!: int} # Rebuild the cage");
    Rule("new_secret")
        .check(
            "pets; New = {name!: string, password: string}; PUT /pets/{id}/password/reset {password: string}",
            "pet.call_for_password: PUT /pets/{id}/password/reset",
        )
        .near_miss("-PUT /pets/{id}/password/reset; PUT /pets/{id}/reset {password: string}");
    Rule("pair_of_verbs")
        .check(
            "pets; New = {name!: string, walks: bool}; POST /pets/{id}/walks/enable; POST /pets/{id}/walks/disable",
            "pet.call_for_walks: POST /pets/{id}/walks/disable",
        )
        .near_miss("-POST /pets/{id}/walks/disable");
}

#[test]
fn a_switch_has_one_verb() {
    let one_way = "pets; New = {name!: string, chip: bool}; POST /pets/{id}/enable_chip";
    Rule("one_verb")
        .check(one_way, "pet.call_for_chip: POST /pets/{id}/enable_chip")
        .near_miss("POST /pets/{id}/enable_chip {vendor!: string}");
    let only_to = |lines: &str| {
        let spec = Project::new(lines).spec();
        named(&named(&spec["resources"], "pet")["attributes"], "chip")["only_to"].clone()
    };
    assert_eq!(only_to(one_way), "true");
    assert!(only_to(&format!("{one_way}; POST /pets/{{id}}/disable_chip")).is_null());
    assert!(only_to(&format!("{one_way} {{enabled!: bool}}")).is_null());
}

#[test]
fn a_list_changes_by_its_elements() {
    let tags = "pets; New = {name!: string, tags: [string]}";
    let both =
        format!("{tags}; PUT /pets/{{id}}/tags {{addedTags!: [string], removedTags!: [string]}}");
    Rule("added_and_removed")
        .check(&both, "pet.call_for_tags: PUT /pets/{id}/tags")
        .near_miss("PUT /pets/{id}/tags {addedTags!: [string], removedToys!: [string]}");
    Rule("changed_by_element")
        .check(&both, "tags.unordered: true")
        .near_miss("PUT /pets/{id}/tags {tags: [string]}");
    Rule("adding_and_removing")
        .check(
            &format!("{tags}; POST /pets/{{id}}/add_tags {{tags: [string]}}; POST /pets/{{id}}/remove_tags {{tags: [string]}}"),
            "pet.call_for_tags: POST /pets/{id}/remove_tags",
        )
        .near_miss("-POST /pets/{id}/remove_tags");
}

#[test]
fn a_list_is_merged_by_name() {
    let lines = |about: &str| {
        format!(
            "pets; Var = {{name: string, value: string nullable}}; Change = {{vars: {{$: {{type: array, description: {about}, items: {{$ref: '#/components/schemas/Var'}}}}}}}}"
        )
    };
    let merged = lines("Merged by name. A null value removes an entry.");
    let cleared = lines("Merged with the defaults. Null removes all entries.");
    Rule("merged_by_key")
        .check(&merged, "vars.null_removes_keys: true")
        .near_miss(&cleared);
    Rule("merge_key")
        .check(&merged, r#"vars.keyed_by: ["name"]"#)
        .near_miss(&lines("A null value removes the value."));
}

#[test]
fn an_object_is_attached_to_one_other() {
    Rule("attached_to_one")
        .check(
            "pets; New = {name!: string, leash_id: int}; GET /pets/{id} -> {id: string, name: string, leash_id: int}
             POST /pets/{id}/attach {leash_id!: int}; POST /pets/{id}/detach",
            "pet.call_for_leash_id: POST /pets/{id}/detach",
        )
        .near_miss("-POST /pets/{id}/detach");
}

#[test]
fn only_a_sentence_about_the_object_has_it_deactivated_for_an_update() {
    let is_deactivated = |sentence: &str| {
        let spec = Project::new(&format!(
            "pets; New = {{name: string, status: string enum=ACTIVE|INACTIVE}}
             POST /pets/{{id}}/activate; POST /pets/{{id}}/deactivate
             PATCH /pets/{{id}} {{name: string}} # {sentence}"
        ))
        .spec();
        named(&spec["resources"], "pet")["extras"][1]["write"]["required_first"] == true
    };
    for sentence in [
        "Only `INACTIVE` pets can be updated",
        "The pet must be deactivated first",
        "Deactivate the pet before you edit it",
        "A pet can only be changed while it is inactive",
        "An active pet cannot be modified",
    ] {
        assert!(is_deactivated(sentence), "{sentence}");
    }
    for sentence in [
        "Update a pet",
        "Only inactive toys can be changed",
        "An inactive pet must be activated before it is updated",
        "An inactive pet cannot be updated",
        "Its collar must be disabled",
    ] {
        assert!(!is_deactivated(sentence), "{sentence}");
    }
}

#[test]
fn other_forms_of_those_calls_are_found() {
    for (lines, attribute) in [
        (
            "Rules = [{port: int}]; New = {rules: Rules}; PUT /pets/{id}/firewall {rules: Rules}",
            "rules",
        ),
        (
            "New = {toy_ids: [int]}; PUT /pets/{id}/belongings {toy_ids!: [int]}",
            "toy_ids",
        ),
        (
            "New = {config: {ttl: int}}; POST /pets/{id}/tune {ttl: int}",
            "config",
        ),
        (
            "New = {size: int}; POST /pets/{id}/action {resize: {size: int}}",
            "size",
        ),
        (
            "New = {size: int}; POST /pets/{id}/actions {type!: string enum=resize|wash, size: int}",
            "size",
        ),
        (
            "New = {pet_type: string}; POST /pets/{id}/actions/change_type {type!: string, keep!: bool}",
            "pet_type",
        ),
        (
            "New = {plan_id: string}; POST /pets/{id}/upgrade {plan: {id: string}}",
            "plan_id",
        ),
        (
            "New = {size: int}; POST /pets/{id}/resize?size!:int",
            "size",
        ),
        (
            "New = {colour: string}; PUT /pets/{id}/colour?value&dry_run:bool",
            "colour",
        ),
        (
            "New = {colour: string}; PUT /pets/{id}/colour {value: string, comment: string}",
            "colour",
        ),
        (
            "New = {tags: [string]}; PUT /pets/{id}/tags {tags: [{name!: string, note: string}]}",
            "tags",
        ),
        (
            "New = {toys: [{id: int}]}; PUT /pets/{id}/toys [int]",
            "toys",
        ),
        (
            "New = {toy_ids: [int]}; PATCH /pets/{id}/toys {add: [int], remove: [int]}",
            "toy_ids",
        ),
        (
            "New = {tags: [string]}; POST /pets/{id}/tags [string]; DELETE /pets/{id}/tags [string]",
            "tags",
        ),
        (
            "New = {enabled: bool}; POST /pets/{id}/enable?enabled!:bool",
            "enabled",
        ),
        (
            "New = {enabled: bool}; GET /pets/{id} -> {id: string, enabled: bool}; POST /pets/{id}/toggle",
            "enabled",
        ),
        (
            "New = {size: int}; POST /pets/{id}/resize {size: int} # To shrink it, you must first delete a disk",
            "size",
        ),
        (
            "New = {locked: bool}; PUT /pets/{id}/lock; DELETE /pets/{id}/lock",
            "locked",
        ),
        (
            "New = {status: string enum=ACTIVE|INACTIVE}; POST /pets/{id}/lifecycle/activate; POST /pets/{id}/lifecycle/deactivate",
            "status",
        ),
    ] {
        assert!(!replaces(lines, attribute), "{lines}");
    }
}

#[test]
fn a_call_that_only_takes_a_field_does_not_change_it() {
    for (lines, attribute) in [
        (
            "New = {size: int, region: string}; POST /pets/{id}/resize {size: int, region: string}",
            "region",
        ),
        (
            "New = {image: string}; POST /pets/{id}/actions {type!: string enum=rebuild|restore, image: string}",
            "image",
        ),
        (
            "New = {event: string}; POST /pets/{id}/events {event: string}",
            "event",
        ),
        (
            "New = {size: int}; POST /pets/{id}/snapshots {size: int}",
            "size",
        ),
        (
            "New = {size: string}; POST /pets/{id}/resize {size: int}",
            "size",
        ),
        (
            "New = {size: int}; POST /pets/{id}/resize?size!:int&reason!",
            "size",
        ),
        (
            "New = {tags: [string]}; PUT /pets/{id}/tags [{id!: string}]",
            "tags",
        ),
        (
            "New = {type: string example=small}; POST /pets/{id}/migrate {type: string enum=warm|cold}",
            "type",
        ),
        (
            "New = {start: bool}; POST /pets/{id}/start; POST /pets/{id}/stop",
            "start",
        ),
        (
            "New = {size: int}; POST /pets/{id}/resize {size: int}; config: {resources: {pet: {attributes: {size: {forces_replacement: true}}}}}",
            "size",
        ),
    ] {
        assert!(replaces(lines, attribute), "{lines}");
    }
}

#[test]
fn a_call_can_be_described() {
    let lines = |call: &str| {
        format!(
            "pets; New = {{size: int}}; POST /pets/{{id}}/feed {{food: {{grams: int}}, now: bool}}
             config: {{resources: {{pet: {{extra_calls: [{{write: 'POST /pets/{{id}}/feed', {call}}}]}}}}}}"
        )
    };
    let spec = Project::new(&lines("carries: {size: food.grams}, sends: {now: now}")).spec();
    let write = &named(&spec["resources"], "pet")["extras"][0]["write"];
    assert_eq!(
        write["moves"],
        json!([{ "from": ["size"], "to": ["food", "grams"] }])
    );
    assert_eq!(write["sends"], json!(["now"]));
    for (call, reason) in [
        ("carries: {sise: grams}", "no attribute `sise`"),
        ("sets: true", "need `carries`"),
        ("carries: {size: '?grams'}", "no query parameter `grams`"),
        ("carries: {size: now}, elements: added", "is not a list"),
        ("carries: {size: now}, required_first: true", "needs `sets`"),
    ] {
        let (is_done, text) = Project::new(&lines(call)).try_run("spec");
        assert!(!is_done && text.contains(reason), "{text}");
    }
}

#[test]
fn the_update_takes_a_field_in_another_place() {
    let renamed = "Tag = {name!: string}; POST /tags Tag -> 201 Tag; GET /tags/{name} -> Tag
        PATCH /tags/{name} {new_name: string}; DELETE /tags/{name}";
    let unrelated = "PATCH /tags/{name} {new_colour: string}";
    Rule("new_name")
        .check(renamed, r#"tag.update_places: {"name":"new_name"}"#)
        .near_miss(unrelated);
    Rule("key_is_renamed")
        .check(renamed, "name.forces_replacement: false")
        .near_miss(unrelated);
    Rule("takes_new_value")
        .check(renamed, "name.send_if_changed: true")
        .near_miss("PATCH /tags/{name} {new_name!: string}");
    Rule("only_carries_another")
        .check(renamed, "tag.left_out: new_name")
        .near_miss("GET /tags/{name} -> {name: string, new_name: string}");
    Rule("id_for_object")
        .check(
            "pets; New = {name: string, owner: {id: string}}; Change = {owner_id: string}",
            r#"pet.update_places: {"owner.id":"owner_id"}"#,
        )
        .near_miss("New = {name: string, owner: {email: string}}");
}

#[test]
fn a_json_patch_is_told_by_its_shape() {
    let patch = "pets; Step = {op: string enum=replace, path: string, value: any}; Change = {patch: [Step], comment: string}";
    Rule("steps_in_plain_json")
        .check(patch, "pet.update_encoding: json_patch")
        .near_miss("Change = {patch: [Step], ticket!: string}")
        .near_miss("Step = {op: string enum=equals|contains, path: string, value: any}");
    Rule("described_steps")
        .check(patch, r#"pet.patch: {"at":"patch","ops":["replace"]}"#)
        .near_miss("Step = {op: string, path: string, value: any}; Change = [Step]");
    let listed = "New = {name: string, kind: string}; Change = [{op: string, path: string enum=/name, value: any}]";
    assert!(replaces(listed, "kind") && !replaces(listed, "name"));
}

#[test]
fn a_value_has_several_spellings() {
    Rule("stated_format")
        .check(
            "pets; New = {nap: string format=duration}",
            "nap.equivalence: duration",
        )
        .near_miss("New = {nap: string format=date}");
    Rule("pattern_of_decimal")
        .check(
            r"pets; New = {mass: {$: {type: string, pattern: '^-?\d+\.\d+$'}}}",
            "mass.equivalence: decimal",
        )
        .near_miss(r"New = {mass: {$: {type: string, pattern: '^\d+\.\d+$'}}}");
    Rule("named_as_amount")
        .check(
            "pets; New = {max_ttl: string}",
            "max_ttl.equivalence: duration",
        )
        .near_miss("New = {max_ttl: string enum=short|long}");
    Rule("unique_items")
        .check(
            "pets; New = {toys: {$: {type: array, uniqueItems: true, items: {type: string}}}}",
            "toys.unique: true",
        )
        .near_miss("New = {toys: [string]}");
    Rule("said_to_have_no_order")
        .check(
            "pets; New = {toys: {$: {type: array, description: In no particular order., items: {type: string}}}}",
            "toys.unordered: true",
        )
        .near_miss("New = {toys: {$: {type: array, description: In order., items: {type: string}}}}");
}

#[test]
fn a_deprecated_field_mirrors_its_successor() {
    Rule("described_as_successor")
        .check(
            "pets; New = {mass: int, weight: int deprecated description=Use~mass~instead}",
            "weight.mirrors: mass",
        )
        .near_miss("New = {mass: int, weight: int deprecated description=Unlike~mass}");
    Rule("named_alike")
        .check(
            "pets; New = {nap_seconds: int, nap: int deprecated}",
            "nap.mirrors: nap_seconds",
        )
        .near_miss("New = {nap_count: int, nap: int deprecated}");
}

#[test]
fn a_parameter_about_the_call_does_not_replace_the_object() {
    let everywhere = |query: &str| {
        format!(
            "POST /pets?{query} New -> 201 Pet; GET /pets/{{id}}?{query} -> Pet; PATCH /pets/{{id}}?{query} Change -> Pet"
        )
    };
    assert!(!replaces("POST /pets?^From! New -> 201 Pet", "from"));
    assert!(replaces("POST /pets?^X-Tenant! New -> 201 Pet", "tenant"));
    assert!(!replaces(&everywhere("rounded:bool"), "rounded"));
    assert!(replaces(&everywhere("shelter"), "shelter"));
}

#[test]
fn a_put_of_the_whole_object_is_preferred_to_a_post_with_a_query() {
    let lines = "pets; -PATCH /pets/{id}; POST /pets/{id}?name; PUT /pets Pet -> Pet";
    let report = Project::new(lines).report();
    assert_eq!(report["resources"][0]["update"], "PUT /pets");
}
