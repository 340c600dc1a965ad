//! Types, and the names that responses use.

use serde_json::Value as Json;

use crate::support::{Project, Rule, named};

#[test]
fn free_form() {
    Rule("free_form").check("pets; New = {name!: string, extra: any}; Change = {name: string, extra: any}; Pet = {id: string readOnly, name: string, extra: any}", "resources.pet.attributes.extra.type: dynamic").near_miss(r#"New = {name!: string, extra: {"*": string}}; Change = {name: string, extra: {"*": string}}; Pet = {id: string readOnly, name: string, extra: {"*": string}}"#);
}

#[test]
fn several_types() {
    Rule("several_types").check("pets; New = {name!: string, size: {oneOf: [bool, [string]]}}; Change = {name: string, size: {oneOf: [bool, [string]]}}; Pet = {id: string readOnly, name: string, size: {oneOf: [bool, [string]]}}", "resources.pet.attributes.size.type: dynamic").near_miss("New = {name!: string, size: {oneOf: [string enum=s, string enum=m]}}; Change = {name: string, size: {oneOf: [string enum=s, string enum=m]}}; Pet = {id: string readOnly, name: string, size: {oneOf: [string enum=s, string enum=m]}}");
}

#[test]
fn contains_itself() {
    Rule("contains_itself")
        .check(
            "pets; Pet = {id: string, name: string, mother: Pet}",
            "data_sources.pet.attributes.mother.type: dynamic",
        )
        .near_miss("Pet = {id: string, name: string, mother: New}");
}

#[test]
fn objects_in_nested_collections() {
    Rule("objects_in_nested_collections").check("pets; New = {name!: string, grid: [[{x: int}]]}; Change = {name: string, grid: [[{x: int}]]}; Pet = {id: string readOnly, name: string, grid: [[{x: int}]]}", "resources.pet.attributes.grid.type: list").near_miss("New = {name: string}; Change = {name: string}");
}

#[test]
fn deep_collections() {
    Rule("deep_collections").check("pets; New = {name!: string, grid: [[[[[int]]]]]}; Change = {name: string, grid: [[[[[int]]]]]}; Pet = {id: string readOnly, name: string, grid: [[[[[int]]]]]}", "resources.pet.attributes.grid.type: list").near_miss("New = {name!: string, grid: [[[[int]]]]}; Change = {name: string, grid: [[[[int]]]]}; Pet = {id: string readOnly, name: string, grid: [[[[int]]]]}");
}

#[test]
fn declared_type() {
    Rule("declared_type").check("pets; New = {name!: string, born: string format=date-time}; Change = {name: string, born: string format=date-time}; Pet = {id: string readOnly, name: string, born: string format=date-time}", "resources.pet.attributes.born.type: date_time").near_miss("New = {name!: string, born: any}; Change = {name: string, born: any}; Pet = {id: string readOnly, name: string, born: any}");
}

#[test]
fn key_of_object_read() {
    Rule("key_of_object_read").check("pets; New = {name!: string, shop: int}; Pet = {id: string, name: string, shop: {name: string, id: int}}", "resources.pet.attributes.shop.reference: id").near_miss("Pet = {id: string, name: string, shop: {town: string}}");
}

#[test]
fn expandable() {
    Rule("expandable").check("pets; Shop = {id: string, town: string}; Pet = {id: string, name: string, shop: {anyOf: [string, Shop]}}", "resources.pet.attributes.shop.reference: id").near_miss("Shop = {town: string}");
}

#[test]
fn same_letters() {
    Rule("same_letters").check("pets; New = {name!: string, nick_name: string}; Pet = {id: string, name: string, nickName: string}", "resources.pet.attributes.nick_name.response_name: nickName").near_miss("Pet = {id: string, name: string, nickNames: string}");
}

#[test]
fn with_is_prefix() {
    Rule("with_is_prefix").check("pets; New = {name!: string, tame: bool}; Pet = {id: string, name: string, is_tame: bool}", "resources.pet.attributes.tame.response_name: is_tame").near_miss("New = {name!: string, tame: bool, is_tame: bool}");
}

#[test]
fn other_payload_word() {
    Rule("other_payload_word").check("pets; New = {name!: string, value: string}; Pet = {id: string, name: string, data: string}", "resources.pet.attributes.value.response_name: data").near_miss("Pet = {id: string, name: string, data: int}");
}

#[test]
fn object_for_id() {
    Rule("object_for_id").check("pets; New = {name!: string, tag_ids: [int]}; Pet = {id: string, name: string, tags: [{id: int}]}", "resources.pet.attributes.tag_ids.response_name: tags").near_miss("Pet = {id: string, name: string, tags: [string]}");
}

#[test]
fn reserved_by_terraform() {
    Rule("reserved_by_terraform").check("pets; New = {name!: string, count: int}; Change = {name: string, count: int}; Pet = {id: string readOnly, name: string, count: int}", "resources.pet.attributes.count.name: pet_count").near_miss_at("resources.pet.attributes.litter.count", "New = {name!: string, litter: {count: int}}; Change = {name: string, litter: {count: int}}; Pet = {id: string readOnly, name: string, litter: {count: int}}");
}

#[test]
fn over_budget() {
    let wide =
        |count| Vec::from_iter((0..count).map(|number| format!("p{number}: int"))).join(", ");
    let api = |count| {
        format!(
            "GET /poster -> {{title: string, detail: {{{}}}}}",
            wide(count)
        )
    };
    Rule("over_budget")
        .check(&api(700), "detail.type: dynamic")
        .near_miss(&api(500));
}

#[test]
fn no_attribute_in_a_collection_is_dynamic() {
    let pets = "pets; Toy = {name: string, extra: any}; Pet = {id: string, name: string, toy: Toy, toys: [Toy]}";
    let spec = Project::new(pets).spec();
    let attributes = &named(&spec["resources"], "pet")["attributes"];
    let extra = |toy: &Json| named(&toy["object"], "extra")["type"].clone();
    assert_eq!(extra(&named(attributes, "toy")["type"]), "dynamic");
    assert_eq!(extra(&named(attributes, "toys")["type"]["list"]), "json");

    let line = "{resources: {pet: {attributes: {toys.extra: {type: dynamic}}}}}";
    let project = Project::new(&format!("{pets}; config: {line}"));
    let (is_done, text) = project.try_run("spec");
    assert!(!is_done && text.contains("cannot be dynamic"), "{text}");
}
