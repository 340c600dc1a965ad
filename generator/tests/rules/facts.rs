//! What `tfsmith.yaml` states: where it holds, and when it is refused.

use serde_json::{Value as Json, json};

use crate::support::{Project, named};

fn spec(lines: &str) -> Json {
    let project = Project::new(lines);
    project.spec()
}

/// The attributes of the resource, of its data source, and of its list's items.
fn each_view(spec: &Json) -> [&Json; 3] {
    let items =
        &named(&named(&spec["data_sources"], "pets")["attributes"], "items")["type"]["list"];
    [
        &named(&spec["resources"], "pet")["attributes"],
        &named(&spec["data_sources"], "pet")["attributes"],
        &items["object"],
    ]
}

#[test]
fn a_name_type_and_secret_hold_for_the_data_sources() {
    let spec = spec(
        "pets; Pet = {id: string, name: string, chip: int}
         config: {resources: {pet: {attributes: {chip: {name: tag, type: string, sensitive: true}}}}}",
    );
    for attributes in each_view(&spec) {
        let tag = named(attributes, "tag");
        assert_eq!(
            (&tag["wire"], &tag["type"], &tag["flags"]),
            (&json!("chip"), &json!("string"), &json!(["sensitive"]))
        );
    }
}

#[test]
fn repeating_that_an_unread_key_is_secret_changes_nothing() {
    let api = "POST /pets {name: string} -> {access_key: string, name: string}
         GET /pets/{access_key} -> {name: string}; DELETE /pets/{access_key}";
    let guessed = spec(api);
    let key = named(
        &named(&guessed["resources"], "pet")["attributes"],
        "access_key",
    );
    assert!(
        key["flags"]
            .as_array()
            .unwrap()
            .contains(&json!("sensitive"))
    );
    let config = "config: {resources: {pet: {attributes: {access_key: {sensitive: true}}}}}";
    assert_eq!(spec(&format!("{api}\n{config}")), guessed);
}

#[test]
fn a_data_source_may_say_otherwise() {
    let spec = spec(
        "pets; config: {resources: {pet: {attributes: {name: {name: title}}}}, data_sources: {pet: {attributes: {name: {name: label}}}}}",
    );
    let [_, one, all] = each_view(&spec);
    assert_eq!(
        [&named(one, "label")["wire"], &named(all, "title")["wire"]],
        ["name", "name"]
    );
}

#[test]
fn a_parents_new_name_holds_for_the_list() {
    let spec = spec(
        "Pet = {id: string}; POST /shops/{shop}/pets {name: string} -> Pet; GET /shops/{shop}/pets -> [Pet]
         GET /shops/{shop}/pets/{id} -> Pet; DELETE /shops/{shop}/pets/{id}
         config: {resources: {pet: {attributes: {shop: {name: store}}}}}",
    );
    assert_eq!(
        spec["resources"][0]["list"]["carries"],
        json!({"store": ["store"]})
    );
    assert_eq!(
        named(&named(&spec["data_sources"], "pets")["attributes"], "store")["mode"],
        "required"
    );
}

#[test]
fn an_envelope_that_the_document_omits_holds_for_every_read() {
    for config in [
        "{resources: {pet: {response_envelope: data, extra_calls: [{read: 'GET /pets/{id}/diet'}]}}}",
        "{defaults: {resources: {response_envelope: data}}, resources: {pet: {extra_calls: [{read: 'GET /pets/{id}/diet'}]}}}",
    ] {
        let spec = spec(&format!(
            "pets; GET /pets/{{id}}/diet -> {{food: string}}; config: {config}"
        ));
        let pet = &spec["resources"][0];
        let sources = ["pet", "pets"].map(|name| &named(&spec["data_sources"], name)["read"]);
        let own = [
            &pet["create"],
            &pet["read"],
            &pet["list"]["read"],
            &pet["extras"][0]["read"],
        ];
        for call in own.into_iter().chain(sources) {
            assert_eq!(call["response_envelope"], json!(["data"]), "{call}");
        }
    }
}

#[test]
fn the_more_specific_of_two_defaults_wins_in_either_order() {
    let mut lines = ["'*'", "'*_note'", "'vet_*_note'", "vet_last_note"]
        .map(|pattern| format!("{pattern}: {{description: {pattern}}}"));
    for _ in 0..2 {
        let spec = spec(&format!(
            "pets; Pet = {{id: string, day: string format=date, my_note: string format=date, vet_first_note: string, vet_last_note: string}}
             config: {{defaults: {{attributes: {{{}}}, formats: {{date: {{description: date}}}}}}}}",
            lines.join(", ")
        ));
        let attributes = &spec["resources"][0]["attributes"];
        let winners = ["id", "day", "my_note", "vet_first_note", "vet_last_note"]
            .map(|name| named(attributes, name)["description"].clone());
        assert_eq!(
            winners,
            ["*", "date", "*_note", "vet_*_note", "vet_last_note"]
        );
        lines.reverse();
    }
}

#[test]
fn defaults_apply_by_name_and_format_below_a_resources_own_lines() {
    let spec = spec(
        "pets; Pet = {id: string, name: string, vet_note: string, nap: string format=span}
         config: {defaults: {resources: {creation: upsert, lock: all}, attributes: {'*_note': {sensitive: true}}, formats: {span: {equivalence: duration}}}, resources: {pet: {lock: own}}}",
    );
    let pet = &spec["resources"][0];
    assert_eq!(
        [
            &pet["creation"],
            &pet["lock"],
            &named(&pet["attributes"], "nap")["equivalence"]
        ],
        ["upsert", "own", "duration"]
    );
    for attributes in each_view(&spec) {
        assert_eq!(named(attributes, "vet_note")["flags"], json!(["sensitive"]));
    }
}

#[test]
fn a_create_and_a_read_bring_their_delete_and_update() {
    let spec = spec(
        "Pet = {id: string, name: string}; POST /adopt {name: string} -> Pet; GET /pets/{id} -> Pet
         PATCH /pets/{id} {name: string}; DELETE /pets/{id}
         config: {resources: {pet: {create: POST /adopt, read: 'GET /pets/{id}'}}}",
    );
    let pet = &spec["resources"][0];
    assert_eq!(
        [&pet["update"]["method"], &pet["delete"]["method"]],
        ["PATCH", "DELETE"]
    );
}

#[test]
fn a_read_with_no_schema_obeys_its_keys() {
    let spec = spec(
        "pets; GET /pets/{id}; config: {resources: {pet: {response_envelope: data, attributes: {name: {response_name: title}}}}}",
    );
    let pet = &spec["resources"][0];
    assert_eq!(
        (
            &pet["read"]["response_envelope"],
            &pet["read"]["returns_other"]
        ),
        (&json!(["data"]), &Json::Null)
    );
    assert_eq!(
        named(&pet["attributes"], "name")["read_as"],
        json!(["title"])
    );
}

#[test]
fn a_key_with_no_effect_is_refused_with_the_reason() {
    for (config, reason) in [
        (
            "{resources: {pet: {update: none, update_style: full}}}",
            "the key applies to the update",
        ),
        (
            "{resources: {pet: {list: none, paging: {page: p}}}}",
            "no operation here reads a list",
        ),
        (
            "{resources: {pet: {paging: {page: p, offset: o}}}}",
            "paged in only one way",
        ),
        ("{resources: {pet: {wait: {at: phase}}}}", "`done`"),
        (
            "{resources: {pet: {update: none, attributes: {name: {in_update: true}}}}}",
            "has no update",
        ),
        (
            "{resources: {pet: {attributes: {id: {forces_replacement: true}}}}}",
            "users cannot set",
        ),
        (
            "{resources: {pet: {attributes: {name: {ignore: true, sensitive: true}}}}}",
            "is left out",
        ),
        (
            "{resources: {pet: {attributes: {name: {keyed_by: [id]}}}}}",
            "`keyed_by` would have no effect",
        ),
        (
            "{data_sources: {pet: {attributes: {name: {stable: true}}}}}",
            "only a resource's",
        ),
        (
            "{data_sources: {pet: {find_by: none, paging: {page: p}}}}",
            "no operation here reads a list",
        ),
        (
            "{defaults: {attributes: {nmae: {sensitive: true}}}}",
            "this default applies to nothing",
        ),
        (
            "{defaults: {resources: {delete: none}}}",
            "cannot be a default",
        ),
        (
            "{defaults: {resources: {wait: {at: status, done: []}}}}",
            "`done`",
        ),
        (
            "{defaults: {resources: {response_envelope: nme}}}",
            "did you mean `name`",
        ),
        (
            "{provider: {endpoint: api.example.com}}",
            "is not a valid endpoint",
        ),
    ] {
        let (is_done, text) = Project::new(&format!("pets; config: {config}")).try_run("spec");
        assert!(
            !is_done && text.contains(reason) && text.contains("tfsmith.yaml:1:"),
            "{config}\n{text}"
        );
    }
}

#[test]
fn explain_names_each_origin() {
    let project = Project::new("pets; config: {resources: {pet: {update_style: full}}}");
    let page = project.run("explain pet");
    for part in [
        "# configured, at resources.pet.update_style",
        "# documented by `readOnly` at openapi.json:1:",
        "# documented (post_on_collection): POST on the item's",
    ] {
        assert!(page.contains(part), "{part}\n{page}");
    }
}
