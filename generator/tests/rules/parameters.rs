//! What fills each parameter.

use crate::support::Rule;

#[test]
fn parent_with_one_choice() {
    Rule("parent_with_one_choice").check("Pet = {id: string, name: string}; GET /shops/{shop}/pets/{id} -> Pet; DELETE /shops/{shop}/pets/{id}; POST /shops/{shop}/pets {name: string} -> 201 Pet; GET /shops/{shop:string,enum=main}/pets/{id} -> Pet", r#"parameters.read.shop: {"constant":"main"}"#).near_miss("GET /shops/{shop:string,enum=main|other}/pets/{id} -> Pet");
}

#[test]
fn parent_chosen_by_server() {
    Rule("parent_chosen_by_server").check("Pet = {id: string, name: string}; GET /shops/{shop}/pets/{id} -> Pet; DELETE /shops/{shop}/pets/{id}; POST /shops/{shop}/pets {name: string} -> 201 Pet; -POST /shops/{shop}/pets; POST /pets {name: string} -> 201 Pet; Pet = {id: string, shop: string}", "parameters.read.shop: shop").near_miss("Pet = {id: string, name: string}");
}

#[test]
fn parent_argument() {
    Rule("parent_argument").check("Pet = {id: string, name: string}; GET /shops/{shop}/pets/{id} -> Pet; DELETE /shops/{shop}/pets/{id}; POST /shops/{shop}/pets {name: string} -> 201 Pet", "parameters.read.shop: shop").near_miss("GET /shops/{shop:string,enum=main}/pets/{id} -> Pet");
}

#[test]
fn as_in_item_path() {
    Rule("as_in_item_path").check("Pet = {id: string, name: string}; GET /shops/{shop}/pets/{id} -> Pet; DELETE /shops/{shop}/pets/{id}; POST /shops/{shop}/pets {name: string} -> 201 Pet", "parameters.create.shop: shop").near_miss("-GET /shops/{shop}/pets/{id}; -DELETE /shops/{shop}/pets/{id}; GET /pets/{id} -> Pet; DELETE /pets/{id}");
}

#[test]
fn other_parent() {
    Rule("other_parent")
        .check(
            "pets; -POST /pets; POST /shops/{shop}/pets New -> 201 Pet",
            "parameters.create.shop: shop",
        )
        .near_miss("GET /shops/{shop}/pets/{id} -> Pet; DELETE /shops/{shop}/pets/{id}");
}

#[test]
fn parent_as_object() {
    Rule("parent_as_object").check("pets; -POST /pets; POST /shops/{shop_id}/pets New -> 201 Pet; Pet = {id: string, shop: {id: string}}", "shop_id.response_name: shop.id").near_miss("Pet = {id: string, shop: {town: string}}");
}

#[test]
fn conditional_write() {
    Rule("conditional_write")
        .check(
            "pets; PATCH /pets/{id}?^If-Match Change -> Pet",
            "parameters.update.If-Match: entity_tag",
        )
        .near_miss("PATCH /pets/{id}?^If-Modified-Since Change -> Pet");
}

#[test]
fn idempotency_key() {
    Rule("idempotency_key")
        .check(
            "pets; POST /pets?^Idempotency-Key New -> 201 Pet",
            "parameters.create.Idempotency-Key: idempotency_key",
        )
        .near_miss("POST /pets?^Api-Key New -> 201 Pet");
}

#[test]
fn update_mask() {
    Rule("update_mask")
        .check(
            "pets; PATCH /pets/{id}?updateMask Change -> Pet",
            "updateMask: update_mask",
        )
        .near_miss("PATCH /pets/{id} Change -> Pet; GET /pets/{id}?updateMask -> Pet");
}

#[test]
fn key_again() {
    Rule("key_again")
        .check(
            "POST /pets {name!: string}; GET /pets?name! -> {name: string}; DELETE /pets?name!",
            "parameters.delete.name: name",
        )
        .near_miss("DELETE /pets?name!&force!; GET /pets?force! -> {force: string}");
}

#[test]
fn paging_of_search() {
    Rule("paging_of_search")
        .check(
            "pets; -GET /pets/{id}; GET /pets?limit!:int,maximum=50 -> [Pet]",
            r#"parameters.read.limit: {"constant":"50"}"#,
        )
        .near_miss("GET /pets/{id}?limit!:int -> Pet");
}

#[test]
fn fixed_value() {
    Rule("fixed_value")
        .check(
            "pets; GET /pets/{id}?api-version!:string,default=v2 -> Pet",
            r#"parameters.read.api-version: {"constant":"v2"}"#,
        )
        .near_miss("GET /pets/{id}?api-version! -> Pet");
}

#[test]
fn output_to_quote() {
    Rule("output_to_quote")
        .check(
            "pets; DELETE /pets/{id}?revision!; Pet = {id: string, name: string, revision: string}",
            "parameters.delete.revision: revision",
        )
        .near_miss("Pet = {id: string, name: string}");
}

#[test]
fn required_parameter() {
    Rule("required_parameter")
        .check(
            "pets; POST /pets?^X-Tenant! New -> 201 Pet",
            "parameters.create.X-Tenant: tenant",
        )
        .near_miss("POST /pets?^X-Tenant New -> 201 Pet");
}

#[test]
fn scope() {
    Rule("scope")
        .check(
            "pets; POST /pets?project New -> 201 Pet; GET /pets/{id}?project -> Pet",
            "parameters.create.project: project",
        )
        .near_miss("GET /pets/{id} -> Pet");
}

#[test]
fn query_for_body() {
    Rule("query_for_body")
        .check(
            "pets; POST /pets?name -> 201 Pet",
            "parameters.create.name: name",
        )
        .near_miss("POST /pets?name {age: int} -> 201 Pet");
}

#[test]
fn paging_of_list() {
    Rule("paging_of_list")
        .check(
            "GET /pets?per_page:int -> [string]",
            "parameters.per_page: left out",
        )
        .near_miss("GET /pets?per_page:int -> {name: string}");
}

#[test]
fn fixed_for_lookup() {
    Rule("fixed_for_lookup")
        .check(
            "GET /pets?^Api-Version!:string,default=v2 -> [string]",
            r#"parameters.Api-Version: {"constant":"v2"}"#,
        )
        .near_miss("GET /pets?^Api-Version! -> [string]");
}

#[test]
fn key_of_lookup() {
    Rule("key_of_lookup")
        .check(
            "GET /pets/{pet_id} -> {id: string}",
            "parameters.pet_id: id",
        )
        .near_miss("GET /pets/{pet_id} -> {age: int}");
}

#[test]
fn filter_or_parent() {
    Rule("filter_or_parent")
        .check("GET /pets?colour -> [string]", "parameters.colour: colour")
        .near_miss("GET /pets?^colour -> [string]");
}

#[test]
fn beside_property() {
    Rule("beside_property")
        .check(
            "pets; POST /pets?kind! {name: string, kind: string} -> 201 Pet",
            "parameters.create.kind: kind_parameter",
        )
        .near_miss("POST /pets?kind! {name: string} -> 201 Pet")
        .near_miss("POST /pets?kind {name: string, kind: string} -> 201 Pet");
}
