//! Public styles of API: Google's AIPs, Azure's, OData's and those of gRPC gateways.

use serde_json::json;

use crate::support::{Project, Rule, named};

const BOOKS: &str = "
    Book = {name: string description=Format~shelves/S/books/B, title: string}
    POST /v1/shelves/{shelf}/books?bookId Book -> Book
    GET /v1/shelves/{shelf}/books/{book} -> Book
    PATCH /v1/shelves/{shelf}/books/{book}?updateMask Book -> Book
    DELETE /v1/shelves/{shelf}/books/{book}";

#[test]
fn name_has_collection() {
    Rule("name_has_collection")
        .check(BOOKS, "book_id.response_name: name")
        .near_miss_removes("Book = {name: string, title: string}");
}

#[test]
fn name_set_by_server() {
    Rule("name_set_by_server")
        .check(
            &format!("{BOOKS}; Book = {{name: string readOnly, title: string}}"),
            "book_id.response_name: name",
        )
        .near_miss_removes("Book = {id: string, name: string readOnly, title: string}");
}

#[test]
fn end_of_name() {
    Rule("end_of_name")
        .check(BOOKS, "book.key: book_id")
        .near_miss("Book = {book: string, title: string}");
}

#[test]
fn end_of_whole_name() {
    Rule("end_of_whole_name")
        .check(BOOKS, "book_id.last_segment: true")
        .near_miss("Book = {name: string, bookId: string}");
}

#[test]
fn chooses_id() {
    Rule("chooses_id")
        .check(BOOKS, "parameters.create.bookId: book_id")
        .near_miss("POST /v1/shelves/{shelf}/books Book -> Book");
}

const DISKS: &str = "
    Disk = {id: string readOnly, region: string, note: string}
    POST /disks Disk -> 201 Disk; GET /disks/{id} -> Disk; PUT /disks/{id} Disk -> Disk; DELETE /disks/{id}";

#[test]
fn marked_create_only() {
    let marked = |uses| {
        format!(
            "Disk = {{id: string readOnly, region: {{$: {{type: string, x-ms-mutability: [{uses}]}}}}}}"
        )
    };
    Rule("marked_create_only")
        .check(
            &format!("{DISKS}; {}", marked("read, create")),
            "region.forces_replacement: true",
        )
        .near_miss(&marked("read, create, update"));
    let spec = Project::new(&format!("{DISKS}; {}", marked("read"))).spec();
    assert_eq!(
        named(&spec["resources"][0]["attributes"], "region")["mode"],
        "computed"
    );
}

#[test]
fn said_to_be_immutable() {
    let described =
        |text| format!("Disk = {{id: string readOnly, region: string description={text}}}");
    Rule("said_to_be_immutable")
        .check(
            &format!("{DISKS}; {}", described("Required.~Immutable.~Its~region.")),
            "region.forces_replacement: true",
        )
        .near_miss(&described("What~the~disk~is.~Immutable.~Or~mutable."));
}

#[test]
fn a_dated_version_of_the_document_is_the_api_version() {
    let source = |version: &str| {
        let spec = Project::new(&format!(
            "{DISKS}; GET /disks/{{id}}?api-version! -> Disk; raw: {{info: {{version: '{version}'}}}}"
        ))
        .spec();
        named(&spec["resources"][0]["read"]["parameters"], "api-version")["source"].clone()
    };
    assert_eq!(
        source("2024-01-01-preview"),
        json!({"constant": "2024-01-01-preview"})
    );
    assert_eq!(source("1.0.0"), json!({"attribute": ["api_version"]}));
}

#[test]
fn revision_of_server() {
    let update = |text| {
        format!("PATCH /pets/{{id}} {{name: string, version: string description={text}}} -> Pet")
    };
    let lines = format!(
        "pets; Pet = {{id: string, name: string, version: string}}; DELETE /pets/{{id}}?version; {}",
        update("Must~match~the~current~one")
    );
    Rule("revision_of_server")
        .check(&lines, "version.mode: computed")
        .near_miss(&update("What~to~upgrade~to"));
    let spec = Project::new(&lines).spec();
    let quoted = named(&spec["resources"][0]["delete"]["parameters"], "version");
    assert_eq!(quoted["source"], json!({"attribute": ["version"]}));
}

#[test]
fn idempotency_key_in_body() {
    let create = |text| format!("New = {{name!: string, requestId: string description={text}}}");
    Rule("idempotency_key_in_body")
        .check(
            &format!("pets; {}", create("For~idempotence")),
            r#"request_id.constant: "{uuid}""#,
        )
        .near_miss(&create("Shown~in~logs"));
}

#[test]
fn mask_in_body() {
    Rule("mask_in_body")
        .check(
            "pets; PATCH /pets/{id} {pet: Change, updateMask: string} -> Pet",
            "pet.update_mask: updateMask",
        )
        .near_miss("PATCH /pets/{id} {pet: Change, mask: string} -> Pet");
}

#[test]
fn the_properties_of_a_query_string_are_parameters() {
    let spec = Project::new(
        "pets; raw: {paths: {/pets: {get: {parameters: [{name: all, in: querystring, content: {application/x-www-form-urlencoded: {schema: {type: object, required: [colour], properties: {colour: {type: string}, page: {type: integer}}}}}}]}}}}",
    )
    .spec();
    let pets = named(&spec["data_sources"], "pets");
    assert_eq!(named(&pets["attributes"], "colour")["mode"], "required");
    assert_eq!(
        pets["read"]["paging"],
        json!({"page": {"parameter": "page"}})
    );
}
