//! Attributes that are laid out, typed or filled otherwise than the bodies have them.

use serde_json::json;

use crate::secrets::with;
use crate::support::{Project, Rule, named};

const UNION: &str = "pets
    Cat = {kind!: string enum=cat, name!: string, age: int, lives!: int}
    Dog = {kind!: string enum=dog, name!: string, age: int, breed!: string}
    POST /pets {oneOf: [Cat, Dog]} -> 201 Pet
    PATCH /pets/{id} {oneOf: [Cat, Dog]} -> Pet";

const LINKED: &str = "pets
    Owner = {data: {type: string enum=people, id: string}}
    Object = {type!: string enum=pets, id: string readOnly, attributes: {name!: string, type: string}, relationships: {owner: Owner}}
    Pet = {data: Object}; New = {data: Object}; Change = {data: Object}; -GET /pets";

const BODILESS: &str = "pets; -PATCH /pets/{id}; POST /pets -> 201 Pet";

#[test]
fn mostly_in_common() {
    Rule("mostly_in_common")
        .check(UNION, "resources.pet.flatten: true")
        .near_miss("Dog = {kind!: string enum=dog, tag: string, breed: string}")
        .near_miss("Dog = {kind!: string enum=dog, name!: string, age: [int], breed: string}");
}

#[test]
fn a_flattened_union_requires_what_every_variant_does() {
    let spec = Project::new(UNION).spec();
    let pet = &spec["resources"][0];
    let attribute = |name| named(&pet["attributes"], name);
    let modes = ["kind", "name", "age", "lives"].map(|name| attribute(name)["mode"].clone());
    assert_eq!(modes, ["required", "required", "optional", "optional"]);
    assert_eq!(
        attribute("kind")["validators"],
        json!([{"one_of": ["cat", "dog"]}])
    );
    assert_eq!(
        pet["rules"],
        json!([{"exactly_one_of": ["lives", "breed"]}])
    );
}

#[test]
fn variants_that_disagree_cannot_be_flattened_on_request() {
    let (is_done, text) = Project::new(&format!(
        "{UNION}; Dog = {{kind!: string enum=dog, age: [int]}}
         config: {{resources: {{pet: {{flatten: true}}}}}}"
    ))
    .try_run("gen");
    assert!(
        !is_done && text.contains("`age` has different types"),
        "{text}"
    );
}

#[test]
fn selects_variant() {
    Rule("selects_variant")
        .check(UNION, "pet.attributes.breed.send_if_set: true")
        .near_miss("Dog = {kind!: string enum=dog, name!: string, age: int, breed: string}");
}

#[test]
fn resource_object() {
    Rule("resource_object")
        .check(LINKED, "resources.pet.json_api: true")
        .near_miss("Object = {type: string, id: string, name: string, attributes: {age: int}}");
}

#[test]
fn type_name() {
    Rule("type_name")
        .check(LINKED, "resource_type.constant: pets")
        .near_miss(
            "Object = {type!: string enum=cats|dogs, id: string, attributes: {type: string}}",
        );
}

#[test]
fn switch_read_as_object() {
    Rule("switch_read_as_object")
        .check(
            "pets; New = {name: string, tame: bool}; Pet = {id: string, name: string, tame: {id: int, enabled: bool}}",
            "pet.attributes.tame.reference: enabled",
        )
        .near_miss("Pet = {id: string, name: string, tame: {enabled: string}}");
}

#[test]
fn text_or_other() {
    Rule("text_or_other")
        .check(
            &with("run: {oneOf: [string, [string]]}"),
            "run.takes_text: true",
        )
        .near_miss(&with("run: {oneOf: [bool, [string]]}"));
}

#[test]
fn any_value() {
    Rule("any_value")
        .check(&with("extra: any"), "extra.takes_text: true")
        .near_miss(&with("extra: {$: {type: object}}"));
}

#[test]
fn number_or_text() {
    Rule("number_or_text")
        .check(
            &with("weight: {anyOf: [number, string]}"),
            "data_sources.pets.attributes.items.weight.type: string",
        )
        .near_miss(&with("weight: {anyOf: [int, string]}"))
        .near_miss(&with("weight: {anyOf: [number, string enum=unknown]}"));
}

#[test]
fn named_as_quantity() {
    let named = |name| {
        format!(
            "{name} = {{$: {{type: [number, string]}}}}; {}",
            with(&format!("weight: {name}"))
        )
    };
    Rule("named_as_quantity")
        .check(&named("Quantity"), "weight.equivalence: quantity")
        .near_miss(&named("Amount"));
}

#[test]
fn decimal_either_way() {
    Rule("decimal_either_way")
        .check(
            &with("weight: {anyOf: [number, string format=decimal]}"),
            "weight.equivalence: decimal",
        )
        .near_miss(&with("weight: {anyOf: [number, string]}"))
        .near_miss(&with("weight: string"));
}

#[test]
fn json_in_a_string() {
    Rule("json_in_a_string")
        .check(&with("diet: string format=json"), "diet.equivalence: json")
        .near_miss(&with("diet: string format=json-pointer"));
}

fn under(parent: &str, collection: &str) -> String {
    format!(
        "Thing = {{id: string readOnly, name: string}}
         POST {parent}/{collection} Thing -> 201 Thing
         GET {parent}/{collection}/{{id}} -> Thing
         DELETE {parent}/{collection}/{{id}} -> 204"
    )
}

#[test]
fn default_in_path() {
    Rule("default_in_path")
        .check(
            &under("/shops/{shop:string,default=main}", "pets"),
            "shop.fallback: main",
        )
        .near_miss(&under("/shops/{shop}", "pets"));
}

#[test]
fn has_fallback() {
    Rule("has_fallback")
        .check(
            &under("/shops/{shop:string,default=main}", "pets"),
            "shop.mode: optional",
        )
        .near_miss(&under("/shops/{shop}", "pets"));
}

#[test]
fn only_value() {
    Rule("only_value")
        .check(&with("kind!: string enum=pet"), "kind.fallback: pet")
        .near_miss(&with("kind!: string enum=cat|dog"))
        .near_miss(&with("kind: string enum=pet"));
}

#[test]
fn in_every_path() {
    let [pets, toys] = ["pets", "toys"].map(|noun| under("/shops/{shop}", noun));
    let lines = format!("{pets}\n{toys}; GET /shops -> [Thing]");
    Rule("in_every_path")
        .check(&lines, r#"provider.defaults: ["shop"]"#)
        .near_miss("GET /towns -> [Thing]")
        .near_miss("POST /shops Thing -> 201 Thing");
    let spec = Project::new(&pets).spec();
    assert_eq!(
        named(&spec["resources"][0]["attributes"], "shop")["mode"],
        "required"
    );
}

#[test]
fn body_left_out() {
    Rule("body_left_out")
        .check(BODILESS, "pet.json_body: true")
        .near_miss("PATCH /pets/{id} Change -> Pet")
        .near_miss("POST /pets?name -> 201 Pet");
    let doubts = Project::new(BODILESS).report()["doubts"].to_string();
    assert!(
        doubts.contains("does not describe the body of POST /pets"),
        "{doubts}"
    );
}

#[test]
fn body_without_schema() {
    let schemaless =
        "raw: {paths: {/pets: {post: {requestBody: {content: {application/json: {}}}}}}}";
    Rule("body_without_schema")
        .check(&format!("{BODILESS}; {schemaless}"), "pet.json_body: true")
        .near_miss("POST /pets New -> 201 Pet");
}

#[test]
fn possible_body() {
    Rule("possible_body")
        .check(BODILESS, "body.mode: optional")
        .near_miss("POST /pets any -> 201 Pet");
}

#[test]
fn body_if_given() {
    Rule("body_if_given")
        .check(BODILESS, "body.send_if_set: true")
        .near_miss("POST /pets any -> 201 Pet");
}

#[test]
fn properties_by_reference() {
    let lines = "pets; raw: {x-shared: {age: {type: integer}}}
        New = {$: {type: object, properties: {$ref: '#/x-shared'}}}";
    Rule("properties_by_reference")
        .check(lines, "resources.pet.attributes.age.type: integer")
        .near_miss("New = {$ref: string, age: int}");
}

#[test]
fn id_of_reference() {
    let owned = |owner: &str| format!("pets; New = {{name: string, owner: {owner}}}");
    Rule("id_of_reference")
        .check(
            &owned("{id!: string readOnly, url: string readOnly}"),
            "owner.id.mode: required",
        )
        .near_miss(&owned("{id: string readOnly, url: string readOnly}"))
        .near_miss(&owned("{id!: string readOnly, name: string}"));
    Rule("id_of_reference")
        .check(
            &owned("{id: string readOnly, type: string}"),
            "owner.id.mode: optional",
        )
        .near_miss_removes("New = {id!: string readOnly, type: string}");
}

#[test]
fn kind_restated() {
    let restating = |name: &str| {
        format!("New = {{allOf: [{{{name}: string readOnly}}, {{{name}!: string enum=cat|dog}}]}}")
    };
    Rule("kind_restated")
        .check(
            &format!("pets; {}", restating("type")),
            "type.mode: required",
        )
        .near_miss("New = {type!: string readOnly enum=cat|dog}");
    let spec = Project::new(&format!("pets; {}", restating("mood"))).spec();
    let attributes = &named(&spec["resources"], "pet")["attributes"];
    assert_eq!(named(attributes, "mood")["mode"], "computed");
}

#[test]
fn after_a_create_with_no_body_an_update_sets_every_argument() {
    Rule("absent_from_create")
        .check("pets; POST /pets -> 201 Pet", "name.in_create: false")
        .near_miss("POST /pets New -> 201 Pet");
}

#[test]
fn part_of_bare_reference() {
    let lines = "pets; New = {name: string, team: {id: string readOnly, type: string readOnly}}";
    for part in ["id", "type"] {
        Rule("part_of_bare_reference")
            .check(lines, &format!("team.{part}.mode: optional"))
            .near_miss("New = {name: string, team: {id: string readOnly, type: string readOnly, url: string readOnly}}");
    }
}

#[test]
fn id_of_other_object() {
    Rule("id_of_other_object")
        .check(
            "pets; New = {name: string, pool: Pool}; Pool = {id: string readOnly, size: int}
             POST /pools {size!: int} -> 201 Pool; GET /pools/{id} -> Pool",
            "pool.id.mode: optional",
        )
        .near_miss("-GET /pools/{id}")
        .near_miss("Pool = {id: string readOnly, size!: int}");
}
