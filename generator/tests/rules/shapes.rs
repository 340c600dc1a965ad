//! Bodies that hold the same properties at different depths.

use serde_json::{Value as Json, json};

use crate::support::{Project, Rule, breaks, named};

const WRAPPED: &str = "pets
    Pet = {id: string readOnly, name: string, age: int, breed: string}
    New = {name!: string, spec!: {age: int, breed: string}}
    Change = {age: int}";

fn pet(lines: &str) -> Json {
    named(&Project::new(lines).spec()["resources"], "pet").clone()
}

fn names(attributes: &Json) -> Vec<&str> {
    let all = attributes.as_array().unwrap().iter();
    all.map(|attribute| attribute["name"].as_str().unwrap())
        .collect()
}

fn has_flag(attribute: &Json, flag: &str) -> bool {
    attribute["flags"]
        .as_array()
        .is_some_and(|all| all.contains(&json!(flag)))
}

#[test]
fn contents_elsewhere() {
    Rule("contents_elsewhere")
        .check(WRAPPED, r#"pet.wrappers: ["spec"]"#)
        .near_miss("Pet = {id: string, name: string, spec: {age: int, breed: string}}; Change = {spec: {age: int}}")
        .near_miss("New = {name!: string, mother: {age: int, colour: string}}")
        .near_miss("New = {name!: string, spec: {age: [string], breed: bool}}");
    Rule("contents_elsewhere")
        .check(
            "pets; New = {name: string, age: int}; Change = {wanted: New, ticket!: string}",
            r#"pet.wrappers: ["wanted"]"#,
        )
        .near_miss("Change = {wanted: {name: string}, ticket!: string}");
}

#[test]
fn each_call_puts_a_value_where_its_body_has_it() {
    let pet = pet(&format!(
        "{WRAPPED}; Change = {{updateInfo: {{age: int}}}}; Pet = {{id: string, name: string, config: {{age: int, legs: int}}}}"
    ));
    let attributes = &pet["attributes"];
    assert_eq!(names(attributes), ["name", "age", "breed", "id", "config"]);
    assert_eq!(
        pet["create"]["moves"][0],
        json!({"from": ["age"], "to": ["spec", "age"]})
    );
    assert_eq!(
        pet["create"]["constants"],
        json!([{"at": ["spec"], "value": "{}"}])
    );
    assert_eq!(
        pet["update"]["moves"],
        json!([{"from": ["age"], "to": ["updateInfo", "age"]}])
    );
    assert_eq!(
        named(attributes, "age")["read_as"],
        json!(["config", "age"])
    );
    assert!(!has_flag(named(attributes, "age"), "forces_replacement"));
    assert!(has_flag(named(attributes, "breed"), "forces_replacement"));
    assert_eq!(
        names(&named(attributes, "config")["type"]["object"]),
        ["legs"]
    );
}

#[test]
fn a_wrapper_inside_a_wrapper_is_taken_out_too() {
    let pet = pet(&format!(
        "{WRAPPED}; New = {{name!: string, spec: {{settings: {{age: int, breed: string}}}}}}"
    ));
    assert_eq!(
        pet["create"]["moves"][0]["to"],
        json!(["spec", "settings", "age"])
    );
}

#[test]
fn a_name_with_two_meanings_stays_in_its_wrapper() {
    let pet = pet(&format!(
        "{WRAPPED}; New = {{name!: string, spec!: {{name: string, age: int, breed: string}}}}"
    ));
    let spec = named(&pet["attributes"], "spec");
    assert_eq!(names(&spec["type"]["object"]), ["name"]);
    assert_eq!(spec["mode"], "optional");
}

#[test]
fn what_leaves_a_secret_stays_hidden() {
    let pet = pet(
        "pets; New = {name!: string, secret: {value: string, age: int}}; Change = {value: string, age: int}",
    );
    assert!(has_flag(named(&pet["attributes"], "value"), "sensitive"));
}

#[test]
fn a_wrapper_that_no_request_has_is_refused() {
    let project = Project::new(&format!(
        "{WRAPPED}; config: {{resources: {{pet: {{wrappers: [spek]}}}}}}"
    ));
    let (is_done, text) = project.try_run("spec");
    assert!(!is_done && text.contains("did you mean `spec`"), "{text}");
}

#[test]
fn a_published_wrapper_stays_until_it_is_adopted_with_its_values() {
    let project = Project::new(&format!(
        "{WRAPPED}; published: {{resources: {{pet: {{wrappers: []}}}}}}"
    ));
    assert!(breaks(&project.build_without(None, None)).is_empty());
    named(
        &named(&project.spec()["resources"], "pet")["attributes"],
        "spec",
    );

    let project = Project::new(&format!(
        "{WRAPPED}; Pet = {{id: string, name: string, age: int}}; published: {{resources: {{pet: {{wrappers: []}}}}}}"
    ));
    project.run("gen --adopt");
    let upgrades = named(&project.spec()["resources"], "pet")["upgrades"].to_string();
    assert!(
        upgrades.contains(r#"{"from":["spec","breed"],"to":"breed"}"#),
        "{upgrades}"
    );
}

#[test]
fn in_own_part() {
    Rule("in_own_part")
        .check(
            "pets; New = {name!: string, age: int}; Pet = {id: string, name: string, pet_info: {age: int, legs: int}}",
            "pet.attributes.age.response_name: pet_info.age",
        )
        .near_miss("Pet = {id: string, name: string, owner_info: {age: int}}")
        .near_miss("Pet = {id: string, name: string, pet_info: {age: [string]}}");
}

#[test]
fn named_for_place() {
    Rule("named_for_place")
        .check(
            "pets; New = {name!: string, owner_email: string}; Pet = {id: string, name: string, owner: {email: string, age: int}}",
            "pet.attributes.owner_email.response_name: owner.email",
        )
        .near_miss("Pet = {id: string, name: string, vet: {email: string}}");
}

#[test]
fn in_copy_of_request() {
    let lines = "pets; -PATCH /pets/{id}; New = {id!: int, kind!: string}; Pet = {id: int, animal: {id: int, kind: string, url: string}}";
    Rule("in_copy_of_request")
        .check(lines, "pet.attributes.kind.response_name: animal.kind")
        .near_miss("Pet = {id: int, animal: {kind: string}}");
    let pet = pet(lines);
    let theirs = named(&pet["attributes"], "animal_id");
    assert_eq!(
        (&theirs["wire"], &theirs["mode"]),
        (&json!("id"), &json!("required"))
    );
    assert_eq!(named(&pet["attributes"], "id")["mode"], "computed");
    assert_eq!(pet["key"], json!(["id"]));
}

#[test]
fn in_successor() {
    Rule("in_successor")
        .check(
            "pets; New = {name!: string, food_limit: int}
            Pet = {id: string, name: string, food_limit: int description=Always~null.~See~diet., diet: {id: string, limit: int}}",
            "pet.attributes.food_limit.response_name: diet.limit",
        )
        .near_miss("Pet = {id: string, name: string, food_limit: int description=See~diet., diet: {id: string, limit: int}}");
}

#[test]
fn more_than_argument() {
    let lines = "pets; New = {name!: string, net: {ipv4: int}}; Pet = {id: string, name: string, net: {ipv4: {id: int, ip: string}}}";
    Rule("more_than_argument")
        .check(lines, "ipv4_details.response_name: ipv4")
        .near_miss_removes("Pet = {id: string, name: string, net: {ipv4: {id: int}}}");
    let pet = pet(lines);
    let net = &named(&pet["attributes"], "net")["type"]["object"];
    assert_eq!(named(net, "ipv4")["reference"], "id");
    assert_eq!(named(net, "ipv4_details")["mode"], "computed");
}

#[test]
fn key_beside_object() {
    Rule("key_beside_object")
        .check(
            "pets; POST /pets New -> 201 {petId: string, pet: {name: string}}",
            "pet.attributes.id.issued_at: petId",
        )
        .near_miss("POST /pets New -> 201 {jobId: string, pet: {name: string}}");
}

#[test]
fn a_key_beside_the_object_in_a_read_is_kept() {
    let pet = pet(
        "New = {name!: string}; Pet = {pet_id: string, pet: {name: string}}; POST /pets New -> 201 Pet; GET /pets/{pet_id} -> Pet; DELETE /pets/{pet_id}",
    );
    assert_eq!(names(&pet["attributes"]), ["name", "pet_id"]);
    assert_eq!(
        named(&pet["attributes"], "name")["read_as"],
        json!(["pet", "name"])
    );
    assert_eq!(pet["key"], json!(["pet_id"]));
}

#[test]
fn a_key_inside_a_part() {
    Rule("name_of_part")
        .check(
            "Topic = {id: string readOnly, spec: {topic_name!: string}}; POST /topics Topic -> 201 Topic; GET /topics/{topic_name} -> Topic; DELETE /topics/{topic_name}",
            "topic.key: spec.topic_name",
        )
        .near_miss("Topic = {id: string readOnly, source: {topic_name!: string}}");
}

#[test]
fn key_under_untyped_patch() {
    Rule("key_under_untyped_patch")
        .check(
            "Flag = {key!: string, name: string}; POST /flags Flag -> 201 Flag; GET /flags/{key} -> Flag; DELETE /flags/{key}
            PATCH /flags/{key} @application/json-patch+json [{op: string, path: string, value: any}] -> Flag",
            "flag.attributes.key.forces_replacement: true",
        )
        .near_miss("PATCH /flags/{key} Flag -> Flag");
}

#[test]
fn without_noun() {
    Rule("without_noun")
        .check(
            "pets; -PATCH /pets/{id}; New = {pet_name!: string}; Pet = {id: string, name: string}",
            "pet.attributes.pet_name.response_name: name",
        )
        .near_miss("New = {pet_name!: string, name: string}");
    Rule("without_noun")
        .check(
            "POST /pets {pet: string} -> {}; GET /pets/{pet} -> {petInfo: {id: string, name: string}, tame: bool}; DELETE /pets/{pet}",
            "pet.attributes.pet.response_name: petInfo.name",
        )
        .near_miss("-GET /pets/{pet}; -DELETE /pets/{pet}; GET /pets/{id} -> {id: string, name: string}; DELETE /pets/{id}");
}

#[test]
fn a_name_in_common_with_the_request_does_not_hide_an_envelope() {
    let pet = pet("pets; New = {name: string, age: int, status: string}
        GET /pets/{id} -> {status: string, service: string, data: {id: string, name: string, age: int, status: string}}");
    assert_eq!(pet["read"]["response_envelope"], json!(["data"]));
}

#[test]
fn a_wrapper_of_a_put_and_of_the_read_is_taken_out() {
    let pet = pet(
        "pets; New = {name: string, age: int}; Pet = {id: string readOnly, bundle: {name: string, age: int}}
        -PATCH /pets/{id}; PUT /pets/{id} Pet -> Pet",
    );
    assert_eq!(names(&pet["attributes"]), ["name", "age", "id"]);
    assert!(!has_flag(
        named(&pet["attributes"], "age"),
        "forces_replacement"
    ));
}

#[test]
fn a_name_that_an_argument_is_read_from_can_still_be_the_key() {
    let pet = pet("New = {pet_name!: string}; Pet = {id: int, name: string}
        POST /pets New -> 201 Pet; GET /pets/{name} -> Pet; DELETE /pets/{name}");
    assert_eq!(pet["key"], json!(["name"]));
}
