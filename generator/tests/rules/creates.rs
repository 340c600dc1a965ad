//! Which operation creates an object, where that is not a plain POST on its collection.

use crate::support::{Project, Rule, named};

const ROLES: &str = "
    Role = {period: int, policies: [string]}
    POST /roles/{name} Role
    GET /roles/{name} -> {period: int, policies: [string], revision: int}
    DELETE /roles/{name} -> 204";

#[test]
fn post_on_own_path() {
    Rule("post_on_own_path")
        .check(ROLES, "role.create: POST /roles/{name}")
        .near_miss_removes("-DELETE /roles/{name}")
        .near_miss_removes("POST /roles/{name:int} Role")
        .near_miss_removes("POST /roles/{name} {message: string}; PATCH /roles/{name} Role");
    // A client chooses a name, and cannot choose an id.
    Rule("post_on_own_path")
        .check(
            &format!("{ROLES}; POST /roles/{{name}} Role # Update a role"),
            "role.create: POST /roles/{name}",
        )
        .near_miss_removes("-POST /roles/{name}; POST /roles/{id} Role # Update a role");
}

#[test]
fn post_again() {
    Rule("post_again")
        .check(ROLES, "role.update: POST /roles/{name}")
        .near_miss("POST /roles/{name} Role # Create a role")
        .near_miss("POST /roles/{name} Role # Enable a role");
}

#[test]
fn post_of_what_is_read() {
    Rule("post_of_what_is_read")
        .check(
            &format!("{ROLES}; GET /roles/{{name}} -> Role"),
            "role.update_style: full",
        )
        .near_miss("GET /roles/{name} -> {period: int, revision: int}");
}

#[test]
fn post_beside_empty_post() {
    Rule("post_beside_empty_post")
        .check(
            &format!("{ROLES}; POST /roles
                 raw: {{paths: {{/roles: {{post: {{responses: {{'200': {{headers: {{X-Index: {{}}}}}}}}}}}}}}}}"),
            "role.create: POST /roles/{name}",
        )
        .near_miss("POST /roles {name: string}");
}

#[test]
fn post_above_two_keys() {
    Rule("post_above_two_keys")
        .check(
            "Package = {owner!: string, name!: string}
             POST /packages Package -> 201 {receipt: string}
             GET /packages/{owner}/{name} -> Package
             DELETE /packages/{owner}/{name}",
            "package.create: POST /packages",
        )
        .near_miss_removes("POST /packages {name!: string} -> 201 {receipt: string}");
}

#[test]
fn a_name_in_the_creates_path_is_not_the_id_in_the_items() {
    let project = Project::new(
        "Pet = {id: string readOnly, age: int}
         POST /pets/{name} {age: int} -> 201 Pet
         GET /pets/{pet_id} -> Pet
         DELETE /pets/{pet_id}",
    );
    let spec = project.spec();
    let attributes = &named(&spec["resources"], "pet")["attributes"];
    assert_eq!(named(attributes, "id")["mode"], "computed");
    assert_eq!(named(attributes, "name")["mode"], "required");
}

#[test]
fn single_beside_bulk() {
    Rule("single_beside_bulk")
        .check(
            "pets; POST /pets [New] -> 201 [Pet]; POST /pets/create New -> 201 Pet",
            "pet.create: POST /pets/create",
        )
        .near_miss("POST /pets New -> 201 Pet");
}

#[test]
fn single_of_two() {
    Rule("single_of_two")
        .check(
            "pets; POST /pets {oneOf: [New, {names!: [string]}]} -> 201 Pet",
            r#"pet.request_envelope: """#,
        )
        .near_miss("POST /pets {oneOf: [New, {breed!: string}]} -> 201 Pet");
}

#[test]
fn single_in_answer() {
    Rule("single_in_answer")
        .check(
            "pets; POST /pets New -> 201 {oneOf: [{pet: Pet}, {pets: [Pet]}]}",
            "pet.create_response_envelope: pet",
        )
        .near_miss("POST /pets New -> 201 {pet: Pet}");
}

#[test]
fn one_of_many() {
    Rule("one_of_many")
        .check(
            "pets; POST /pets {pets: [New]} -> 201 {pets: [Pet]}",
            "pet.request_envelope: pets.0",
        )
        .near_miss("POST /pets {owners: [New]} -> 201 Pet");
}

#[test]
fn first_of_list() {
    Rule("first_of_list")
        .check(
            "pets; POST /pets New -> 201 {items: [Pet], total: int}",
            "pet.create_response_envelope: items.0",
        )
        .near_miss("POST /pets New -> 201 {items: [{warning: string}], total: int}");
}

#[test]
fn list_at_plural() {
    Rule("list_at_plural")
        .check(
            "Pet = {id: string, name: string}; POST /pet {name: string} -> 201 Pet; DELETE /pet/{id}; GET /pets -> [Pet]",
            "pet.read: GET /pets",
        )
        .near_miss_removes("GET /pets -> {count: int}");
}

#[test]
fn get_on_plural() {
    Rule("get_on_plural")
        .check(
            "Pet = {id: string, name: string}; POST /pet {name: string} -> 201 Pet; GET /pet/{id} -> Pet; DELETE /pet/{id}; GET /pets -> [Pet]",
            "pet.list: GET /pets",
        )
        .near_miss("GET /pets -> {count: int}");
}

#[test]
fn field_of_parent() {
    Rule("field_of_parent")
        .leaves_out(
            &format!(
                "{ROLES}
                 POST /roles/{{name}}/period {{period: int}}
                 GET /roles/{{name}}/period -> {{period: int}}
                 DELETE /roles/{{name}}/period"
            ),
            "DELETE /roles/{name}/period",
            "the path is one property of the object above it",
        )
        .near_miss("POST /roles/{name}/period {period: int, starts: string}");
}

#[test]
fn passed_on() {
    Rule("passed_on")
        .leaves_out(
            "POST /pods/{pod}/proxy/{path}; GET /pods/{pod}/proxy/{path} -> {said: string}; DELETE /pods/{pod}/proxy/{path}",
            "POST /pods/{pod}/proxy/{path}",
            "the operation forwards or runs a request",
        )
        .near_miss("POST /pods/{pod}/proxy/{path} {said: string}");
}

#[test]
fn call_without_object() {
    Rule("call_without_object")
        .leaves_out(
            "pets; -DELETE /pets/{id}; POST /pets {ids: [string], verdict: string} -> 202 # Review pets",
            "POST /pets",
            "the POST creates nothing that the read returns",
        )
        .near_miss("POST /pets New -> 202 # Review pets");
    let reviewed = "pets; -DELETE /pets/{id}; POST /pets {ids: [string]} -> 202 # Review pets
        raw: {paths: {/pets: {post: {operationId: review-pet-grant}}}}";
    Rule("call_without_object")
        .leaves_out(reviewed, "POST /pets", "the POST creates nothing")
        .near_miss("raw: {paths: {/pets: {post: {summary: Grant pets}}}}");
}

#[test]
fn only_cancelled() {
    Rule("only_cancelled")
        .leaves_out(
            "pets; -DELETE /pets/{id}; Change = {cancel: bool}",
            "PATCH /pets/{id}",
            "the object cannot be deleted and its update only cancels it",
        )
        .near_miss("Change = {cancel: bool, name: string}")
        .near_miss("DELETE /pets/{id} -> 204");
}

#[test]
fn update_of_many() {
    Rule("update_of_many")
        .leaves_out(
            "pets; -POST /pets; -DELETE /pets/{id}; PUT /pets [Pet] -> [Pet]",
            "PUT /pets",
            "the operation changes several objects",
        )
        .near_miss("-PATCH /pets/{id}");
}

#[test]
fn delete_of_one_among_many() {
    Rule("delete_of_one_among_many")
        .leaves_out(
            "POST /backup {disk: string}; GET /backup -> {disk: string}; DELETE /backup?copy_id",
            "POST /backup",
            "the DELETE needs an id and the GET accepts none",
        )
        .near_miss("DELETE /backup?force");
}

#[test]
fn create_verb_of_source() {
    Rule("create_verb_of_source")
        .check(
            "Photo = {id: string, title: string}; POST /pets/{id}/create-photo {title: string} -> 201 Photo
             GET /pet-photos/{id} -> Photo; DELETE /pet-photos/{id}",
            "pet_photo.create: POST /pets/{id}/create-photo",
        )
        .near_miss_removes("-POST /pets/{id}/create-photo; POST /shops/{id}/create-photo {title: string} -> 201 Photo");
}

const USERS: &str = "
    Db = {id: string readOnly, size: int, users: [{username: string, admin: bool}]}
    POST /dbs {size: int} -> 201 Db; GET /dbs/{id} -> Db; DELETE /dbs/{id}
    POST /dbs/{id}/users {username!: string, admin: bool}
    DELETE /dbs/{id}/users/{username}";

#[test]
fn list_in_parent() {
    Rule("list_in_parent")
        .check(USERS, "db_user.read: GET /dbs/{id}")
        .near_miss_removes("Db = {id: string, owners: [{username: string}]}")
        // The parent would undo each change.
        .near_miss_removes("POST /dbs Db -> 201 Db")
        // Nothing would tell which row is the new one.
        .near_miss_removes("POST /dbs/{id}/users {admin: bool, note: string}");
}

#[test]
fn a_child_that_shares_its_parents_read_keeps_its_own_name() {
    let project = Project::new(&format!(
        "{USERS}; published: {{}}; config: {{resources: {{db: {{read: 'GET /dbs/{{id}}', lock: dbs}}}}}}"
    ));
    let spec = project.spec();
    assert_eq!(named(&spec["resources"], "db")["lock"], "dbs");
    let user = named(&spec["resources"], "db_user");
    assert_eq!(user["read"]["response_envelope"][0], "users");
    assert!(user["lock"].is_null());
    assert!(project.run("gen").find("--adopt").is_none());
}

#[test]
fn post_above_key_word() {
    Rule("post_above_key_word")
        .check(
            "Group = {id: string, name: string}; POST /group {name: string} -> Group
             GET /group/id/{id} -> Group; DELETE /group/id/{id}",
            "group.create: POST /group",
        )
        .near_miss_removes("-GET /group/id/{id}; -DELETE /group/id/{id}; GET /group/alias/{id} -> Group; DELETE /group/alias/{id}");
}

#[test]
fn post_beside_post_for_others() {
    Rule("post_beside_post_for_others")
        .check(
            &format!("{ROLES}; POST /roles Role # Update all roles"),
            "role.create: POST /roles/{name}",
        )
        .near_miss("POST /roles Role # Create or update a role");
}
