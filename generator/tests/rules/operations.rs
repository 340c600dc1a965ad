//! Which operations make a resource.

use crate::support::{Project, Rule};

#[test]
fn delete_on_item() {
    Rule("delete_on_item")
        .check("pets", "pet.delete: DELETE /pets/{id}")
        .near_miss("-DELETE /pets/{id}; DELETE /pets");
}

#[test]
fn delete_verb() {
    Rule("delete_verb")
        .check(
            "pets; -DELETE /pets/{id}; POST /pets/{id}/delete",
            "pet.delete: POST /pets/{id}/delete",
        )
        .near_miss("-POST /pets/{id}/delete; POST /pets/{id}/archive");
}

#[test]
fn post_on_collection() {
    Rule("post_on_collection")
        .check("pets", "pet.create: POST /pets")
        .near_miss_removes("POST /pets New -> [Pet] # Search for pets")
        .near_miss_removes("POST /pets {ids: [string]} -> [Pet] # Get pets");
}

#[test]
fn create_verb() {
    Rule("create_verb")
        .check(
            "pets; -POST /pets; POST /pets/create New -> Pet",
            "pet.create: POST /pets/create",
        )
        .near_miss_removes("-POST /pets/create; POST /pets/count New -> Pet");
}

#[test]
fn post_said_to_create() {
    Rule("post_said_to_create")
        .check(
            "pets; -POST /pets; POST /pets/{id} New -> Pet # Create a pet",
            "pet.create: POST /pets/{id}",
        )
        .near_miss_removes("POST /pets/{id} New -> Pet # Update a pet");
}

#[test]
fn put_said_to_create() {
    Rule("put_said_to_create")
        .check(
            "pets; -POST /pets; PUT /pets/{id} New -> Pet # Create or replace a pet",
            "pet.create: PUT /pets/{id}",
        )
        .near_miss_removes("PUT /pets/{id} New -> Pet # Update a pet");
}

#[test]
fn post_on_namesake() {
    Rule("post_on_namesake")
        .check(
            "pets; -POST /pets; POST /shops/{shop}/pets New -> 201 Pet",
            "pet.create: POST /shops/{shop}/pets",
        )
        .near_miss_removes("POST /shops/{shop}/pets New -> 201 {receipt: string}");
}

#[test]
fn only_a_put() {
    Rule("only_a_put")
        .check(
            "pets; -POST /pets; PUT /pets/{id} New -> Pet",
            "pet.create: PUT /pets/{id}",
        )
        .near_miss_removes("PUT /pets/{id:int} New -> Pet");
}

#[test]
fn only_a_post() {
    Rule("only_a_post")
        .check(
            "pets; -POST /pets; PUT /pets/{id} New # Update a pet; POST /pets/{id} New -> Pet",
            "pet.create: POST /pets/{id}",
        )
        .near_miss_removes("-DELETE /pets/{id}");
}

#[test]
fn get_on_item() {
    Rule("get_on_item")
        .check("pets", "pet.read: GET /pets/{id}")
        .near_miss("-GET /pets/{id}");
}

#[test]
fn get_on_namesake() {
    Rule("get_on_namesake").check("Pet = {id: string, name: string}; POST /shops/{shop}/pets {name: string} -> 201 Pet; DELETE /shops/{shop}/pets/{id}; GET /pets/{id} -> Pet", "pet.read: GET /pets/{id}").near_miss_removes("GET /pets/{id} -> {id: string, rating: int}");
}

#[test]
fn list_of_collection() {
    Rule("list_of_collection")
        .check("pets; -GET /pets/{id}", "pet.read: GET /pets")
        .near_miss_removes("GET /pets -> {count: int}");
}

#[test]
fn widest_write() {
    Rule("widest_write")
        .check(
            "pets; PUT /pets/{id} {name: string, age: int} -> Pet",
            "pet.update: PUT /pets/{id}",
        )
        .near_miss("-PATCH /pets/{id}; PUT /pets/{id} -> Pet");
}

#[test]
fn put_on_collection() {
    Rule("put_on_collection")
        .check(
            "pets; -PATCH /pets/{id}; PUT /pets {id: string, name: string} -> Pet",
            "pet.update: PUT /pets",
        )
        .near_miss("PUT /pets [Pet] -> [Pet]");
}

#[test]
fn post_get_and_delete() {
    Rule("post_get_and_delete").check("pets; POST /shops/{shop}/sign {text: string}; GET /shops/{shop}/sign -> {text: string}; DELETE /shops/{shop}/sign", "create: POST /shops/{shop}/sign").near_miss_removes("-DELETE /shops/{shop}/sign; -POST /pets");
}

#[test]
fn singleton() {
    Rule("singleton")
        .check(
            "GET /settings -> {theme: string}; PUT /settings {theme: string}",
            "settings.update: PUT /settings",
        )
        .near_miss_removes("PUT /settings {command: string}");
}

#[test]
fn create_is_not_json() {
    Rule("create_is_not_json")
        .leaves_out(
            "pets; POST /pets @application/xml New -> 201 Pet",
            "POST /pets",
            "the create needs a media type that providers do not send",
        )
        .near_miss("POST /pets @application/x-www-form-urlencoded New -> 201 Pet");
    let project = Project::new("pets; POST /pets @application/xml New -> 201 Pet");
    assert!(
        project
            .run("explain --all")
            .contains("write a `create` hook")
    );
}

#[test]
fn nothing_reads_it() {
    Rule("nothing_reads_it")
        .leaves_out(
            "pets; -GET /pets/{id}; -GET /pets",
            "POST /pets",
            "neither an item's GET nor a list",
        )
        .near_miss("GET /pets -> [Pet]");
}

#[test]
fn read_is_not_json() {
    Rule("read_is_not_json")
        .leaves_out(
            "pets; GET /pets/{id} -> @image/png string",
            "POST /pets",
            "the read does not return JSON",
        )
        .near_miss("GET /pets/{id} -> @application/hal+json Pet");
}

#[test]
fn nothing_to_manage() {
    Rule("nothing_to_manage")
        .leaves_out(
            "pets; POST /pets -> 201 Pet; GET /pets/{id} -> string",
            "POST /pets",
            "the create has no body and the read returns text",
        )
        .near_miss("GET /pets/{id} -> Pet");
}

#[test]
fn record_or_action() {
    Rule("record_or_action")
        .leaves_out(
            "pets; -PATCH /pets/{id}; -DELETE /pets/{id}",
            "POST /pets",
            "the created object can be neither changed nor deleted",
        )
        .near_miss("DELETE /pets/{id}");
}

#[test]
fn written_at_own_path() {
    Rule("written_at_own_path")
        .check(
            "pets; -POST /pets; PUT /pets/{id} New -> 201 Pet",
            "pet.creation: upsert",
        )
        .near_miss("POST /pets New -> 201 Pet");
}

#[test]
fn exists_already() {
    Rule("exists_already")
        .check(
            "GET /settings -> {theme: string}; PUT /settings {theme: string}",
            "settings.creation: adopt",
        )
        .near_miss("POST /settings {theme: string}; DELETE /settings");
}

#[test]
fn made_by_server() {
    Rule("made_by_server")
        .check("pets", "pet.creation: new")
        .near_miss("-POST /pets; PUT /pets/{id} New -> 201 Pet");
}

#[test]
fn list_without_key() {
    Rule("list_without_key")
        .check(
            "pets; GET /animals -> [Pet]; config: {resources: {pet: {read: GET /animals}}}",
            "pet.search: true",
        )
        .near_miss("GET /animals -> Pet");
}

#[test]
fn get_of_json() {
    Rule("get_of_json")
        .check("GET /status -> {up: bool}", "status.read: GET /status")
        .near_miss_removes("GET /status -> @text/html string");
}

#[test]
fn searched_list() {
    Rule("searched_list")
        .check("pets; -GET /pets/{id}", "pet.list: GET /pets")
        .near_miss("GET /pets/{id} -> Pet");
}

#[test]
fn get_on_collection() {
    Rule("get_on_collection")
        .check("pets", "pet.list: GET /pets")
        .near_miss("GET /pets -> [{name: string}]");
}

#[test]
fn get_beside_create() {
    Rule("get_beside_create").check("pets; -GET /pets; -POST /pets; POST /shops/{shop}/pets New -> 201 Pet; GET /shops/{shop}/pets -> [Pet]", "pet.list: GET /shops/{shop}/pets").near_miss("GET /shops/{shop}/pets -> {count: int}");
}

#[test]
fn only_idle_is_deleted() {
    for (says, verb) in [
        ("Deletes an inactive pet", "deactivate"),
        (
            "Only pets with a status of INACTIVE can be deleted",
            "deactivate",
        ),
        ("The pet must be disabled first", "disable"),
    ] {
        Rule("only_idle_is_deleted")
            .check(
                &format!("pets; POST /pets/{{id}}/{verb}; DELETE /pets/{{id}} # {says}"),
                &format!("pet.before_delete: POST /pets/{{id}}/{verb}"),
            )
            .near_miss("DELETE /pets/{id} # Deletes a pet, be it active, inactive or disabled")
            .near_miss("DELETE /pets/{id} # The protection of the cage must be disabled first");
    }
}

#[test]
fn operations_with_versions_of_their_own_make_one_resource() {
    let lines = "Pet = {id: string readOnly, name!: string}; POST /v1/pets Pet -> 201 Pet
        GET /v2/pets/{id} -> Pet; PATCH /v2/pets/{id} Pet -> Pet; DELETE /v1/pets/{id}";
    let resources = |lines: &str| Project::new(lines).report()["resources"].clone();
    let found = resources(lines);
    assert_eq!(found.as_array().unwrap().len(), 1, "{found}");
    assert_eq!(found[0]["read"], "GET /v2/pets/{id}");
    assert_eq!(found[0]["delete"], "DELETE /v1/pets/{id}");
    // With a read in each version, the objects of one need not be those of the other.
    let found = resources(&format!("{lines}; GET /v1/pets/{{id}} -> Pet"));
    assert_eq!(found[0]["read"], "GET /v1/pets/{id}");
    assert!(found[0]["update"].is_null(), "{found}");
}
