//! The facts that the engine's guards rely on.

use crate::support::{Project, Rule, named};

#[test]
fn said_to_overwrite() {
    Rule("said_to_overwrite")
        .check(
            "pets; POST /pets New -> 201 Pet # Create or update a pet",
            "pet.creation: upsert",
        )
        .near_miss("POST /pets New -> 201 Pet # Create a pet");
    let described =
        |text| format!("raw: {{paths: {{/pets: {{post: {{description: '{text}'}}}}}}}}");
    Rule("said_to_overwrite")
        .check(
            &format!(
                "pets; {}",
                described("If the name already exists, that pet is returned.")
            ),
            "pet.creation: upsert",
        )
        .near_miss(&described(
            "If the name already exists, an error is returned.",
        ))
        .near_miss(&described("Copies an existing pet and returns the copy."));
}

#[test]
fn a_200_beside_a_201_may_stand_for_an_existing_object() {
    let create = |text: &str| {
        let answer = format!("{{responses: {{'200': {{description: {text}}}}}}}");
        let project = Project::new(&format!(
            "pets; raw: {{paths: {{/pets: {{post: {answer}}}}}}}"
        ));
        named(&project.spec()["resources"], "pet")["create"].clone()
    };
    assert_eq!(create("The existing pet")["ok_if_existing"], true);
    assert!(create("OK")["ok_if_existing"].is_null());
}

#[test]
fn name_finds_occupant() {
    Rule("name_finds_occupant")
        .check(
            "pets; POST /pets New -> 201 Pet # Create or update a pet",
            r#"pet.unique_by: ["name"]"#,
        )
        .near_miss("POST /pets New -> 201 Pet");
}

#[test]
fn set_until_deleted() {
    Rule("set_until_deleted")
        .check(
            "S = {issuer: string}; GET /sso -> S; PUT /sso S -> 201 S; DELETE /sso -> 204",
            "sso.creation: upsert",
        )
        .near_miss("-DELETE /sso");
}

#[test]
fn replaces_collection() {
    Rule("replaces_collection")
        .check(
            "pets; POST /pets [New] -> [Pet] # Replace all pets",
            "pet.creation: replace_all",
        )
        .near_miss("POST /pets [New] -> [Pet] # Add pets");
}

#[test]
fn said_to_erase() {
    let image = |text| format!("Change = {{name: string, image: string description={text}}}");
    Rule("said_to_erase")
        .check(
            &format!(
                "pets; New = {{name!: string, image: string}}; {}",
                image("Changing~it~erases~all~data")
            ),
            "image.forces_replacement: true",
        )
        .near_miss(&image("Changing~it~erases~no~data"));
}

#[test]
fn a_call_that_erases_data_is_no_update() {
    let image = |summary: &str| {
        let project = Project::new(&format!(
            "pets; New = {{name!: string, image: string}}
             POST /pets/{{id}}/change_image {{image!: string}} -> 204 # {summary}"
        ));
        named(
            &named(&project.spec()["resources"], "pet")["attributes"],
            "image",
        )
        .to_string()
    };
    assert!(!image("Change the image").contains("forces_replacement"));
    let erasing = image("Change the image. Every file is lost");
    assert!(erasing.contains("forces_replacement") && erasing.contains("erases data"));
    assert!(
        !image("Change the image. Take a backup to avoid data loss").contains("forces_replacement")
    );
}

#[test]
fn a_replacement_that_rests_on_a_description_is_in_doubt() {
    let project = Project::new(
        "pets; New = {name!: string, image: string}
         Change = {name: string, image: string description=Changing~it~erases~all~data}",
    );
    let spec = project.spec();
    let image = named(&named(&spec["resources"], "pet")["attributes"], "image");
    assert!(
        image["replacement_doubt"]
            .to_string()
            .contains("erases data")
    );
}

#[test]
fn a_searched_list_asks_for_all_that_one_request_can_give() {
    let project = Project::new(
        "pets; -GET /pets/{id}; GET /pets -> [Pet]
         raw: {paths: {/pets: {get: {parameters: [{name: all, in: query, schema: {type: boolean}}, {name: limit, in: query, schema: {type: integer, maximum: 500}}]}}}}",
    );
    let spec = project.spec();
    let parameters = &named(&spec["resources"], "pet")["read"]["parameters"];
    assert!(named(parameters, "all").to_string().contains("true"));
    assert!(named(parameters, "limit").to_string().contains("500"));
}

#[test]
fn said_to_be_kept() {
    Rule("said_to_be_kept")
        .check(
            "pets; New = {name!: string, password: string}; -PATCH /pets/{id}
             PUT /pets/{id} New -> Pet # Leave out password to keep it",
            "password.kept_if_omitted: true",
        )
        .near_miss("PUT /pets/{id} New -> Pet # A password that is left out is not kept")
        .near_miss("PUT /pets/{id} New -> Pet # Leave out name to keep it");
}

#[test]
fn follows_updates() {
    Rule("follows_updates")
        .check(
            "pets; Pet = {id: string readOnly, name: string, version: int readOnly}",
            "version.stable: false",
        )
        .near_miss_at(
            "resources.pet.attributes.engine_version",
            "Pet = {id: string readOnly, name: string, engine_version: string readOnly}",
        );
}

#[test]
fn filter_scopes_key() {
    let lines = "S = {name!: string, stage: string}; POST /settings S -> 201 S
        GET /settings/{name}?stage -> S; PUT /settings/{name} S -> S
        DELETE /settings/{name}?stage -> 204";
    Rule("filter_scopes_key")
        .check(lines, "read.stage: stage")
        .near_miss("DELETE /settings/{name} -> 204");
    let spec = Project::new(lines).spec();
    named(
        &named(&spec["resources"], "setting")["update"]["parameters"],
        "stage",
    );
}

#[test]
fn filter_hides_rows() {
    let searched = |filter| format!("pets; -GET /pets/{{id}}; GET /pets?{filter} -> [Pet]");
    Rule("filter_hides_rows")
        .check(
            &searched("state:string,enum=open|closed|all,default=open"),
            r#"read.state: {"constant":"all"}"#,
        )
        .near_miss(&searched("state:string,enum=open|closed|all,default=all"));
    Rule("filter_hides_rows")
        .check(
            &searched("state:string,enum=open|closed,default=open"),
            r#"read.state: {"each_of":["open","closed"]}"#,
        )
        .near_miss(&searched("state:string,enum=open|closed"));
}

#[test]
fn a_cursor_is_found_in_a_group_and_among_links() {
    Rule("next_cursor")
        .check(
            "GET /pets?paging.page -> {items: [string], paging: {next_page: string}}",
            r#"pets.paging: {"cursor":"paging.page","next_cursor":"paging.next_page"}"#,
        )
        .near_miss("GET /pets?paging.page:int -> {items: [string], paging: {next_page: string}}");
    Rule("next_cursor").check(
        "GET /pets?cursor -> {items: [string], links: {next: string}}",
        r#"pets.paging: {"cursor":"cursor","next_cursor":"links.next"}"#,
    );
}

#[test]
fn a_switch_that_users_set_does_not_mean_gone() {
    let project = Project::new(
        "pets; Pet = {id: string readOnly, name: string, deleted: bool}; POST /pets Pet -> 201 Pet",
    );
    assert!(named(&project.spec()["resources"], "pet")["gone"].is_null());
}

#[test]
fn a_doubted_replacement_stays_doubted_until_a_line_settles_it() {
    let lines = "pets; New = {name!: string, size: int}
        POST /pets/{id}/resize {size!: int, reason!: string} -> 204";
    let doubt = |project: &Project| {
        let spec = project.spec();
        named(&named(&spec["resources"], "pet")["attributes"], "size")["replacement_doubt"].clone()
    };
    let project = Project::new(lines);
    assert!(
        doubt(&project)
            .as_str()
            .unwrap()
            .contains("POST /pets/{id}/resize")
    );
    assert!(
        project
            .run("explain --as-config")
            .contains("# forces_replacement: true")
    );
    let settled = "config: {resources: {pet: {attributes: {size: {forces_replacement: true}}}}}";
    assert!(doubt(&Project::new(&format!("{lines}; {settled}"))).is_null());
}

#[test]
fn rows_like_request() {
    Rule("rows_like_request")
        .check(
            "pets; GET /pets/{id} -> {pets: [Pet]}",
            "pet.response_envelope: pets.0",
        )
        .near_miss("GET /pets/{id} -> {name: string, friends: [Pet]}");
}
