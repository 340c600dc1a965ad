//! Which attribute is the key.

use crate::support::Rule;

#[test]
fn same_name() {
    Rule("same_name").check("POST /pets {name!: string} -> 201 Pet; GET /pets/{slug} -> Pet; DELETE /pets/{slug}; Pet = {id: string, slug: string}", "pet.key: slug").near_miss("Pet = {id: string, slugs: [string]}");
}

#[test]
fn parameter_ends_in_it() {
    Rule("parameter_ends_in_it").check("POST /pets {name!: string} -> 201 Pet; GET /pets/{pet_id} -> Pet; DELETE /pets/{pet_id}; Pet = {id: string, name: string}", "pet.key: id").near_miss("Pet = {id: string, pet_id: string}");
}

#[test]
fn it_ends_in_parameter() {
    Rule("it_ends_in_parameter").check("POST /pets {name!: string} -> 201 Pet; GET /pets/{id} -> Pet; DELETE /pets/{id}; Pet = {pet_id: string, name: string}", "pet.key: pet_id").near_miss("Pet = {shop_id: string, name: string}");
}

#[test]
fn object_number() {
    Rule("object_number").check("POST /pets {name!: string} -> 201 Pet; GET /pets/{index} -> Pet; DELETE /pets/{index}; Pet = {id: string, number: int}", "pet.key: number").near_miss("Pet = {id: string, phone_number: int}");
}

#[test]
fn name_before_id() {
    Rule("name_before_id").check("POST /pets {name!: string} -> 201 Pet; GET /pets/{handle} -> Pet; DELETE /pets/{handle}; Pet = {id: string, name: string}", "pet.key: name").near_miss("Pet = {id: string, handle: string}");
}

#[test]
fn object_id() {
    Rule("object_id").check("POST /pets {name!: string} -> 201 Pet; GET /pets/{pet} -> Pet; DELETE /pets/{pet}; Pet = {id: string, name: string}", "pet.key: id").near_miss("Pet = {id: int, name: string}");
}

#[test]
fn ending_of_noun() {
    Rule("ending_of_noun").check("POST /floating_ips {region: string} -> 201 Ip; GET /floating_ips/{floating_ip} -> Ip; DELETE /floating_ips/{floating_ip}; Ip = {ip: string, region: string}", "floating_ip.key: ip").near_miss("Ip = {zip: string, region: string}");
}

#[test]
fn object_name() {
    Rule("object_name").check("POST /pets {name!: string} -> 201 Pet; GET /pets/{pet} -> Pet; DELETE /pets/{pet}; Pet = {name: string}", "pet.key: name").near_miss("Pet = {uuid: string, name: string}");
}

#[test]
fn key_as_argument() {
    Rule("key_as_argument").check("PUT /pets/{label} {age: int} -> 201; GET /pets/{label} -> {age: int}; DELETE /pets/{label}", "pet.key: label").near_miss("GET /pets/{label} -> {label: string, age: int}");
}

#[test]
fn key_from_answer() {
    Rule("key_from_answer")
        .check(
            "POST /pets {age: int} -> 201; GET /pets/{pet_id} -> {age: int}; DELETE /pets/{pet_id}",
            "pet.key: id",
        )
        .near_miss("POST /pets {age: int} -> 201 {id: string}");
}
