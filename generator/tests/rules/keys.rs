//! Which attribute is the key.

use crate::support::{Project, Rule, named};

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

/// Objects of this shape in a collection, addressed by a parameter with this description.
fn described(collection: &str, parameter: &str, description: &str, object: &str) -> String {
    let item = format!("/{collection}/{{{parameter}}}");
    format!(
        "Thing = {object}; POST /{collection} {{name: string}} -> 201 Thing; GET {item} -> Thing; DELETE {item}
         raw: {{paths: {{'{item}': {{get: {{parameters: [{{name: {parameter}, in: path, required: true, schema: {{type: string}}, description: \"{description}\"}}]}}}}}}}}"
    )
}

#[test]
fn name_or_id() {
    let address = |description| {
        let object = "{id: string, name: string, address: string}";
        described("addresses", "address", description, object)
    };
    Rule("name_or_id")
        .check(&address("Name or ID of the address"), "address.key: id")
        .near_miss(&address("The address itself"));
}

#[test]
fn subject_of_description() {
    let voucher = |description| {
        let object = "{id: string, name: string, code: string}";
        described("vouchers", "reference", description, object)
    };
    Rule("subject_of_description")
        .check(&voucher("The `code` of the voucher."), "voucher.key: code")
        .near_miss(&voucher("The code of the shop."));
}

#[test]
fn object_address() {
    Rule("object_address")
        .check(
            "Host = {id: string, address: string}; POST /hosts {address!: string} -> 201 Host; GET /hosts/{ip} -> Host; DELETE /hosts/{ip}",
            "host.key: address",
        )
        .near_miss("Host = {id: string, ip: string, address: string}");
}

#[test]
fn named_as_noun() {
    Rule("named_as_noun")
        .check(
            "Ticket = {ticket: string, seat: int}; POST /tickets {seat: int} -> 201 Ticket; GET /tickets/{id} -> Ticket; DELETE /tickets/{id}",
            "ticket.key: ticket",
        )
        .near_miss("POST /tickets Ticket -> 201 Ticket");
    Rule("named_as_noun")
        .check(
            "POST /api-keys {name: string} -> 201 {name: string, key: string, secret: string}
             GET /api-keys/{id} -> {name: string, key: string}; DELETE /api-keys/{id}",
            "api_key.key: key",
        )
        .near_miss("POST /api-keys {name: string} -> 201 {name: string, key: string}");
}

#[test]
fn name_of_part() {
    Rule("name_of_part")
        .check(
            "Link = {other: {name!: string}, primary: {name!: string}}; POST /links Link -> 201 Link; GET /links/{link_name} -> Link; DELETE /links/{link_name}",
            "link.key: primary.name",
        )
        .near_miss("Link = {left: {name!: string}, right: {name!: string}}");
}

#[test]
fn a_name_that_no_answer_tells_is_required() {
    let mode = |answer: &str| {
        let spec = Project::new(&format!(
            "Zone = {{name: string, size: int}}; POST /zones Zone -> {answer}; GET /zones/{{name}} -> Zone; DELETE /zones/{{name}}"
        ))
        .spec();
        named(&spec["resources"][0]["attributes"], "name")["mode"].clone()
    };
    assert_eq!(mode("200"), "required");
    assert_ne!(mode("200 Zone"), "required");
}

#[test]
fn argument_for_id() {
    Rule("argument_for_id")
        .check(
            "POST /bindings {role: string, note: string} -> 201 {note: string}
             GET /bindings/{role_id} -> {id: string, note: string}; DELETE /bindings/{role_id}",
            "binding.key: role",
        )
        .near_miss("POST /bindings {role: string, note: string} -> 201 {id: string, note: string}");
}

#[test]
fn an_id_that_a_silent_create_may_take_stays_optional() {
    let spec = Project::new(
        "POST /pet {id: string, name: string}; GET /pet/id/{id}; POST /pet/id/{id} {name: string}; DELETE /pet/id/{id}",
    )
    .spec();
    let attributes = &named(&spec["resources"], "pet")["attributes"];
    assert_eq!(named(attributes, "id")["mode"], "optional");
}
