//! Paths that are not a collection with its items one parameter below.

use serde_json::json;

use crate::support::{Project, Rule, named};

const KEYS: &str = "
    Key = {accessKeyId: string, name: string}
    POST /v2/CreateKey {name: string} -> Key
    GET /v2/GetKeyInfo?id&search -> Key
    POST /v2/UpdateKey?id! {name: string} -> Key
    POST /v2/DeleteKey?id!
    GET /v2/ListKeys -> [Key]";

#[test]
fn verbs_of_one_noun() {
    Rule("verbs_of_one_noun")
        .check(KEYS, "key.delete: POST /v2/DeleteKey")
        .near_miss_removes("POST /v2/DeleteKey?owner!");
    let spec = Project::new(KEYS).spec();
    assert_eq!(
        spec["resources"][0]["import_id"],
        json!([["access_key_id"]])
    );
    assert_eq!(
        named(&spec["data_sources"], "keys")["read"]["path"],
        "/v2/ListKeys"
    );
}

#[test]
fn a_procedure_may_have_its_verb_first_last_or_apart() {
    for [create, read, delete] in [
        ["/create-pet", "/describe-pet", "/remove-pet"],
        ["/pets.create", "/pets.info", "/pets.delete"],
        ["/pet/add", "/pet/get", "/pet/delete"],
        ["/addPet", "/getPetById", "/deletePet"],
    ] {
        let spec = Project::new(&format!(
            "Pet = {{id: string, name: string}}; POST {create} {{name: string}} -> Pet
            GET {read}?petId -> Pet; POST {delete}?petId"
        ))
        .spec();
        assert_eq!(
            named(&spec["resources"], "pet")["key"],
            json!(["id"]),
            "{create}"
        );
    }
}

#[test]
fn list_procedure() {
    Rule("list_procedure")
        .check(KEYS, "key.list: GET /v2/ListKeys")
        .near_miss("-GET /v2/ListKeys; GET /v2/ListKeyOwners -> [Key]");
}

const RECORDS: &str = "
    Record = {name!: string, type!: string, ttl: int}
    POST /records Record -> 201 Record
    GET /records -> [Record]
    DELETE /records/{rr_name}/{rr_type}";

#[test]
fn list_above_keys() {
    Rule("list_above_keys")
        .check(RECORDS, "record.read: GET /records")
        .near_miss("GET /records/{rr_name}/{rr_type} -> Record");
}

#[test]
fn part_of_key() {
    Rule("part_of_key")
        .check(RECORDS, "record.parameters.delete.rr_name: name")
        .near_miss("-POST /records; PUT /records/{rr_name}/{rr_type} Record -> 201 Record");
    let spec = Project::new(RECORDS).spec();
    assert_eq!(
        spec["resources"][0]["import_id"],
        json!([["name"], ["type"]])
    );
}

#[test]
fn part_of_parent() {
    Rule("part_of_parent")
        .check(
            "Cipher = {cipher: string}; GET /vaults/{id}/encryption -> Cipher
            POST /vaults/{id}/encryption Cipher -> Cipher # Set the encryption
            PUT /vaults/{id}/encryption Cipher -> Cipher; DELETE /vaults/{id}/encryption",
            "vault_encryption.create: POST /vaults/{id}/encryption",
        )
        .near_miss_removes("GET /vaults/{id}/encryption -> [Cipher]");
}

#[test]
fn an_object_may_live_under_another_parent_than_it_was_created_under() {
    for create in ["{name: string, team_id: string}", "{name: string}"] {
        let spec = Project::new(&format!(
            "Board = {{id: string, name: string, team_id: string}}
            POST /organizations/{{organization_id}}/boards {create} -> 201 Board
            GET /teams/{{team_id}}/boards/{{id}} -> Board; DELETE /teams/{{team_id}}/boards/{{id}}"
        ))
        .spec();
        let board = named(&spec["resources"], "board");
        assert_eq!(
            named(&board["attributes"], "organization_id")["mode"],
            "required"
        );
        assert_eq!(board["import_id"], json!([["team_id"], ["id"]]));
    }
}

#[test]
fn other_key() {
    Rule("other_key")
        .check(
            "Pet = {id: string, name: string}; POST /pets {name!: string} -> 201 Pet
            GET /pets/{name} -> Pet; DELETE /pets/{id}",
            "pet.parameters.delete.id: id",
        )
        .near_miss("Pet = {name: string}");
}

const TENANTS: &str = "pets; POST /pets?^X-Tenant New -> 201 Pet; GET /pets/{id}?^X-Tenant -> Pet";

#[test]
fn namespace_header() {
    Rule("namespace_header")
        .check(TENANTS, "pet.parameters.read.X-Tenant: tenant")
        .near_miss("POST /pets New -> 201 Pet");
    let traced = Project::new(&TENANTS.replace("X-Tenant", "X-Parent-Span")).spec();
    assert!(!traced.to_string().contains("parent_span"));
}

#[test]
fn namespace_of_lookup() {
    Rule("namespace_of_lookup")
        .check(TENANTS, "data_sources.pet.parameters.X-Tenant: tenant")
        .near_miss("GET /pets/{id}?^X-Tenant:bool -> Pet");
}
