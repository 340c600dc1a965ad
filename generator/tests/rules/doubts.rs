//! What the document says and a provider leaves unexplained, and the lines that settle each doubt.

use crate::support::{Project, named};

fn kinds(lines: &str) -> Vec<String> {
    let report = Project::new(lines).report();
    let doubts = report["doubts"].as_array().unwrap().iter();
    doubts
        .map(|doubt| doubt["kind"].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
fn check(lines: &str, kind: &str, section: &str) {
    assert_eq!(kinds(lines), [kind]);
    assert_eq!(
        kinds(&format!("{lines}; config: {{resources: {section}}}")),
        [""; 0]
    );
}

#[test]
fn plain_crud_has_none() {
    assert_eq!(
        kinds("pets; New = {name!: string, age: int, kind: string}; Change = {age: int}"),
        [""; 0]
    );
}

#[test]
fn a_switch_that_the_update_lacks() {
    check(
        "pets; New = {tame: bool, old: bool, big: bool, shy: bool}; Change = {tame: bool, old: bool, big: bool}; Pet = {id: string, tame: bool, old: bool, big: bool, shy: bool}",
        "replacement",
        "{pet: {attributes: {shy: {in_update: true}}}}",
    );
}

#[test]
fn a_field_that_another_write_takes() {
    check(
        "pets; New = {name: string, kind: string}; POST /pets/{id}/wizardry {kind: string, wand!: string, spell!: string}",
        "replacement",
        "{pet: {attributes: {kind: {forces_replacement: true}}}}",
    );
}

#[test]
fn a_list_whose_members_can_be_removed() {
    check(
        "pets; New = {name: string, toy_ids: [int]}; DELETE /pets/{id}/toys/{toy}",
        "replacement",
        "{pet: {attributes: {toy_ids: {forces_replacement: true}}}}",
    );
}

#[test]
fn a_list_whose_members_can_leave() {
    for removal in [
        "DELETE /toys/{toy}/pets/{id}",
        "PUT /toys/{toy}/detach {pet: {id: string}}",
    ] {
        check(
            &format!("pets; New = {{name: string, toys: [int]}}; {removal}"),
            "replacement",
            "{pet: {attributes: {toys: {forces_replacement: true}}}}",
        );
    }
}

#[test]
fn a_field_that_a_write_is_named_for() {
    check(
        "pets; New = {name: string, level: string}; PUT /pets/{id}/upgrade-service-level",
        "replacement",
        "{pet: {extra_calls: [{write: 'PUT /pets/{id}/upgrade-service-level', carries: {level: ''}, sets: pro}]}}",
    );
}

#[test]
fn a_status_that_lists_no_values() {
    check(
        "pets; Pet = {id: string, name: string, state: string example=provisioning}",
        "unawaited",
        "{pet: {wait: {at: none}}}",
    );
}

#[test]
fn what_only_looks_like_a_sign_raises_none() {
    for lines in [
        "pets; New = {name: string, level: string}; PUT /pets/{id}/check-level",
        "pets; New = {name: string, toys: [int]}; PUT /toys/{toy}/detach {shelf: string}",
        "pets; New = {name: string, kind: string}; PUT /pets/{id}/reset {kind: string}",
        "pets; New = {name: string, kind: string}; POST /pets/{id}/validate {kind: string}",
        "pets; New = {name: string, kind: string}; PUT /pets/{id}/nap {kind: string enum=nap}",
        "pets; Pet = {id: string, name: string, state: string example=Ohio}",
        "Note = {id: string, text: string}; POST /updates Note -> 201 Note # Create an update
         GET /updates/{id} -> Note; DELETE /updates/{id}",
    ] {
        assert_eq!(kinds(lines), [""; 0], "{lines}");
    }
}

#[test]
fn a_create_that_may_overwrite() {
    check(
        "pets; -GET /pets; POST /pets New -> Pet # Create or update a pet",
        "overwrite",
        "{pet: {creation: new}}",
    );
}

#[test]
fn a_guessed_key() {
    let api = "Pet = {id: string, name: string}; POST /pets Pet -> 201 Pet; GET /pets/{tag} -> Pet; DELETE /pets/{tag}";
    check(api, "guessed_key", "{pet: {key: name}}");
}

#[test]
fn a_read_with_no_schema() {
    check(
        "pets; GET /pets/{id}",
        "unseen_drift",
        "{pet: {response_envelope: data}}",
    );
}

#[test]
fn a_read_that_shows_no_argument() {
    check(
        "pets; Pet = {id: string, title: string}",
        "unseen_drift",
        "{pet: {attributes: {name: {response_name: title}}}}",
    );
}

#[test]
fn a_delete_left_unused() {
    let api = "GET /theme -> {colour: string}; PUT /theme {colour: string}; DELETE /theme";
    check(api, "unused_delete", "{theme: {delete: none}}");
}

/// The remedy of the one doubt.
#[track_caller]
fn remedy(lines: &str) -> String {
    let report = Project::new(lines).report();
    assert_eq!(report["doubts"].as_array().unwrap().len(), 1, "{report}");
    report["doubts"][0]["remedy"].as_str().unwrap().to_owned()
}

const KINDS: &str =
    "pets; New = {name: string, breed: string}; Pet = {id: string, name: string, breed: string}";

#[test]
fn a_write_takes_the_value_in_any_place() {
    for write in [
        "POST /pets/{id}/wizardry {spell: {breed: string}, wand!: string}",
        "POST /pets/{id}/wizardry {new_pet_breed_id: string, wand!: string}",
        "POST /pets/{id}/wizardry?breed",
        "PATCH /pets [{id: string, breed: string}]",
        "POST /pets/update {pet: {id: string, breed: string}, wand!: string}",
        "PUT /pets/{id}/breeds/{breed}/now",
    ] {
        assert_eq!(
            kinds(&format!("{KINDS}; {write}")),
            ["replacement"],
            "{write}"
        );
    }
}

#[test]
fn a_remedy_offers_no_call_that_is_for_something_else() {
    for write in [
        "POST /pets/{id}/attach_breed {breed: string, wand: string}",
        "POST /pets/{id}/migrate {breed: string, wand!: string}",
        "PUT /pets/{id}/pedigree {breed: string, wand!: string}",
    ] {
        let remedy = remedy(&format!("{KINDS}; {write}"));
        assert!(!remedy.contains("/pets/"), "{remedy}");
    }
}

#[test]
fn a_write_to_other_objects_says_nothing_of_this_one() {
    for writes in [
        "PATCH /pets/{id}/toys {breed: string}; DELETE /pets/{id}/toys/{toy}",
        "POST /pets/{id}/confirm {breed: string}",
        "POST /pets/{id}/actions/enable_rescue {breed: string}",
        "POST /pets/{id}/attach {lead!: string, breed: string}",
        "POST /pets/{id}/walk {friend: {mother: {breed: string}}}",
    ] {
        assert_eq!(kinds(&format!("{KINDS}; {writes}")), [""; 0], "{writes}");
    }
}

#[test]
fn a_list_with_pages_that_nothing_asks_for() {
    check(
        "pets; GET /pets -> {items: [Pet], last_evaluated_marker: string}",
        "paging",
        "{pet: {paging: {cursor: from, next_cursor: last_evaluated_marker}}}",
    );
}

#[test]
fn a_job_that_nothing_polls() {
    check(
        "pets; POST /pets New -> 201 {id: string, name: string, task_id: string}",
        "unawaited",
        "{pet: {job: {read: none}}}",
    );
}

#[test]
fn an_argument_that_the_read_has_under_another_name() {
    check(
        "pets; New = {name: string, vet: string}
         Pet = {id: string, name: string, care: {vet_name: string, since: string}}",
        "unseen_drift",
        "{pet: {attributes: {vet: {response_name: care.vet_name}}}}",
    );
}

#[test]
fn a_path_that_is_no_resource_and_the_remedy_that_deletes_nothing() {
    let lines = "pets; GET /vets/{id} -> {id: string, fee: int}; PATCH /vets/{id} {fee: int}; DELETE /vets/{id}";
    let remedy = remedy(lines);
    let section = remedy.split('`').nth(1).unwrap();
    assert!(
        section.contains("delete: none, creation: adopt"),
        "{remedy}"
    );
    check(lines, "missing_resource", &format!("{{vet: {section}}}"));
    let excluded = format!("{lines}; config: {{exclude: {{paths: ['/vets/*']}}}}");
    assert_eq!(kinds(&excluded), [""; 0]);
}

#[test]
fn a_value_deep_in_the_update_and_the_remedy_that_keeps_its_neighbours() {
    let lines = "pets; New = {name: string, weight: int}
        Change = {name: string, vitals: {weight: int, pulse: int, age: int, girth: int}}";
    let remedy = remedy(lines);
    let line = remedy.split('`').nth(1).unwrap();
    let spec = Project::new(&format!(
        "{lines}; config: {{resources: {{pet: {{{line}}}}}}}"
    ))
    .spec();
    let attributes = &named(&spec["resources"], "pet")["attributes"];
    assert!(
        !named(attributes, "weight")
            .to_string()
            .contains("forces_replacement")
    );
    assert_eq!(named(attributes, "pulse")["mode"], "optional");
}

#[test]
fn one_cause_is_one_doubt() {
    let report = Project::new(
        "pets; GET /pets/{id}; POST /toys New -> 201 Pet; GET /toys/{id}; DELETE /toys/{id}",
    )
    .report();
    assert_eq!(report["doubts"].as_array().unwrap().len(), 1, "{report}");
    assert_eq!(report["doubts"][0]["also"], serde_json::json!(["toy"]));
}

#[test]
fn the_end_of_a_long_sentence_counts() {
    let start = "Changing the image installs it on the machine, starts that machine again with the same addresses as before, and";
    let lines = format!(
        "pets; New = {{name: string, image: string}}; PATCH /pets/{{id}} New -> Pet # {start} erases all data"
    );
    assert_eq!(kinds(&lines), ["replacement"]);
}

#[test]
fn an_offer_to_delete_files_is_no_erasing() {
    let lines =
        "pets; PATCH /pets/{id} Change -> Pet # Allows you to change the name and to delete files";
    assert_eq!(kinds(lines), [""; 0]);
}

#[test]
fn gen_ends_with_the_worst_first_and_one_line_for_json() {
    let project = Project::new(
        "pets; New = {tame: bool, old: bool, big: bool, shy: bool, a: [any], b: [any], c: any}; Change = {tame: bool, old: bool, big: bool}; Pet = {id: string, tame: bool, old: bool, big: bool, shy: bool}
         GET /banner -> {text: string}; PUT /banner {text: string}; DELETE /banner",
    );
    let summary = project.run("gen");
    assert!(
        summary.find("pet: changing `shy` destroys").unwrap()
            < summary.find("banner: a destroy only removes").unwrap()
    );
    assert!(
        summary.contains("2 fields written as a string of JSON"),
        "{summary}"
    );
    assert_eq!(project.report()["warnings"].as_array().unwrap().len(), 2);
}
