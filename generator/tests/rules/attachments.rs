//! Attachments: which calls make one, where they name the member, and what shows it.

use serde_json::{Value as Json, json};

use crate::support::{Project, Rule, named};

const VERBS: &str = "pets; Toy = {id: string, name: string}
    GET /pets/{id}/toys -> {items: [Toy]}
    POST /pets/{id}/toys/attach {toy_id!: string} -> 204
    POST /pets/{id}/toys/detach {toy_id!: string} -> 204";

const IDS: &str = "pets; Pet = {id: string readOnly, name!: string, toy_ids: [int]}
    POST /pets/{id}/toys {toy_ids!: [int]} -> 204
    DELETE /pets/{id}/toys {toy_ids!: [int]} -> 204";

const LINK: &str = "pets; Toy = {id: int, name: string}
    GET /pets/{id}/toys -> [Toy]
    PUT /pets/{id}/toys/{toy_id:int} -> 204
    DELETE /pets/{id}/toys/{toy_id:int} -> 204";

const KINDS: &str = "pets; Pet = {id: string readOnly, name!: string, cage: {id: int}}
    POST /pets/{id}/actions {type!: string enum=assign|unassign|feed, cage_id: int} -> 204";

#[track_caller]
fn attachments(lines: &str) -> Vec<Json> {
    let spec = Project::new(lines).spec();
    let all = spec["resources"].as_array().unwrap().iter();
    all.filter(|resource| resource["attachment"].is_object())
        .cloned()
        .collect()
}

#[track_caller]
fn only(lines: &str) -> Json {
    let [only] = attachments(lines).try_into().unwrap();
    only
}

fn arguments(resource: &Json) -> Vec<&str> {
    let all = resource["attributes"].as_array().unwrap().iter();
    all.map(|resource| resource["name"].as_str().unwrap())
        .collect()
}

#[test]
fn an_attach_has_a_detach() {
    Rule("opposite_verb")
        .check(VERBS, "pet_toy.delete: POST /pets/{id}/toys/detach")
        .near_miss_removes(
            "-POST /pets/{id}/toys/detach; POST /pets/{id}/toys/remove {toy_id!: string}",
        )
        .near_miss_removes("POST /pets/{id}/toys/detach -> 204");
    Rule("opposite_kind")
        .check(KINDS, "pet_assignment.create: POST /pets/{id}/actions")
        .near_miss_removes(
            "POST /pets/{id}/actions {type!: string enum=assign|feed, cage_id: int}",
        );
    Rule("delete_of_same_path")
        .check(IDS, "pet_toy.delete: DELETE /pets/{id}/toys")
        .near_miss_removes("DELETE /pets/{id}/toys -> 204")
        .near_miss_removes("-POST /pets/{id}/toys; PUT /pets/{id}/toys {toy_ids!: [int]}");
    Rule("delete_of_member")
        .check(
            &format!(
                "{IDS}; -DELETE /pets/{{id}}/toys; DELETE /pets/{{id}}/toys/{{toy_id}} -> 204"
            ),
            "pet_toy.delete: DELETE /pets/{id}/toys/{toy_id}",
        )
        .near_miss_removes("POST /pets/{id}/toys {toy_name!: string, colour: string} -> 204");
    Rule("attached_already")
        .check(VERBS, "pet_toy.creation: upsert")
        .near_miss_removes("-POST /pets/{id}/toys/detach");
    Rule("named_for_both_ends")
        .check(VERBS, "pet_toy:")
        .near_miss_removes("-POST /pets/{id}/toys/detach");
}

#[test]
fn a_read_shows_it() {
    Rule("list_of_members")
        .check(LINK, "pet_toy.read: GET /pets/{id}/toys")
        .near_miss_removes("Toy = {colour: string}");
    Rule("parent_shows_members")
        .check(IDS, "pet_toy.read: GET /pets/{id}")
        .near_miss_removes("Pet = {id: string readOnly, name!: string, friend_ids: [int]}");
    let unlisted = format!("{LINK}; -GET /pets/{{id}}/toys");
    Rule("list_of_memberships")
        .check(
            &format!("{unlisted}; GET /pets/{{id}}/members -> [{{toy: Toy, role: string}}]"),
            "pet_toy.read: GET /pets/{id}/members",
        )
        .near_miss_removes("GET /pets/{id}/members -> [{id: int, role: string}]");
    Rule("member_shows_parents")
        .check(
            &format!("{unlisted}; GET /toys/{{id}} -> {{id: int, pets: [Pet]}}"),
            "pet_toy.read: GET /toys/{id}",
        )
        .near_miss_removes("GET /toys/{id} -> {id: int, makers: [Pet]}");
    Rule("named_by_attach")
        .check(IDS, "pet_toy.response_envelope: toy_ids")
        .near_miss_removes("POST /pets/{id}/toys {count!: number} -> 204");
}

#[test]
fn the_member_is_found_in_other_bodies() {
    for (body, at) in [
        ("[string]", "0"),
        ("{toy!: {id!: string}}", "toy.id"),
        ("{toys!: [{id!: string}]}", "toys.0.id"),
        ("{id!: string, name: string, colour: string}", "id"),
        (
            "{region!: string, params: {toy_id!: string}}",
            "params.toy_id",
        ),
    ] {
        let calls =
            ["attach", "detach"].map(|verb| format!("POST /pets/{{id}}/toys/{verb} {body} -> 204"));
        let found = only(&format!("{VERBS}; {}", calls.join(";")));
        let way: Vec<_> = at.split('.').collect();
        assert_eq!(found["create"]["member_at"], json!(way), "{body}");
        assert_eq!(found["delete"]["member_at"], json!(way), "{body}");
        assert!(!arguments(&found).contains(&"colour"), "{body}");
    }
}

#[test]
fn a_post_that_only_names_what_exists_makes_nothing() {
    let lines = |post: &str| {
        format!("{LINK}; -PUT /pets/{{id}}/toys/{{toy_id}}; POST /pets/{{id}}/toys {post}")
    };
    let elsewhere = "; GET /toys/{id} -> Toy";
    let by_id = only(&lines("{id!: int} -> 201"));
    assert_eq!(arguments(&by_id), ["toy_id", "pet_id"]);
    let by_noun = only(&(lines("{toy!: string} -> 201") + elsewhere));
    assert_eq!(arguments(&by_noun), ["toy", "pet_id"]);
    for making in [
        "{id!: int} -> 201 Toy",
        "{id!: int, name: string} -> 201",
        "{toy!: string} -> 201 Toy",
    ] {
        assert_eq!(attachments(&lines(making)), Vec::<Json>::new(), "{making}");
    }
}

#[test]
fn members_may_be_among_properties_that_are_only_referred_to() {
    let body = "{$: {properties: {$ref: '#/x-ids'}}}";
    let found = only(&format!(
        "raw: {{x-ids: {{toy_ids: {{type: array, items: {{type: integer}}}}}}}}
        GET /pets/{{id}} -> {body}; POST /pets/{{id}}/toys {body}; DELETE /pets/{{id}}/toys {body}"
    ));
    assert_eq!(arguments(&found), ["toy_id", "pet_id"]);
    assert_eq!(found["read"]["response_envelope"], json!(["toy_ids"]));
}

#[test]
fn rows_about_something_else_serve_only_if_the_member_does_not_show_its_parents() {
    let lines = format!(
        "{VERBS}; -GET /pets/{{id}}/toys
        Pet = {{id: string readOnly, name!: string, loans: [{{toy_id: string}}]}}"
    );
    assert_eq!(only(&lines)["read"]["response_envelope"], json!(["loans"]));
    let both = format!("{lines}; GET /toys/{{id}} -> {{id: string, pets: [{{id: string}}]}}");
    assert_eq!(only(&both)["read"]["path"], "/toys/{id}");
}

#[test]
fn a_person_is_not_known_by_a_display_name() {
    let shown_at = |row: &str| {
        let lines = format!(
            "pets; GET /pets/{{id}}/walkers -> [{row}]
            POST /pets/{{id}}/walkers {{walkers!: [string]}}; DELETE /pets/{{id}}/walkers {{walkers!: [string]}}"
        );
        only(&lines)["attachment"]["at"].clone()
    };
    assert_eq!(
        shown_at("{name: string, login: string}"),
        json!([["login"]])
    );
    assert_eq!(
        shown_at("{name: string, slug: string}"),
        json!([["name"], ["slug"]])
    );
}

#[test]
fn its_arguments_are_both_ends_and_what_else_the_attach_takes() {
    let found = only(&format!(
        "{VERBS}; POST /pets/{{id}}/toys/attach {{toy_id!: string, shelf: int}} -> 204"
    ));
    assert_eq!(arguments(&found), ["toy_id", "pet_id", "shelf"]);
    assert_eq!(found["import_id"], json!([["pet_id"], ["toy_id"]]));
}

#[test]
fn a_list_of_other_things_by_that_name_does_not_show_it() {
    let lines = format!(
        "{LINK}; -PUT /pets/{{id}}/toys/{{toy_id}}; -DELETE /pets/{{id}}/toys/{{toy_id}}
        PUT /pets/{{id}}/banned/toys/{{toy_id}} -> 204; DELETE /pets/{{id}}/banned/toys/{{toy_id}} -> 204"
    );
    assert_eq!(attachments(&lines), Vec::<Json>::new());
    let listed = only(&format!("{lines}; GET /pets/{{id}}/banned/toys -> [Toy]"));
    assert_eq!(listed["name"], "pet_banned_toy");
}

#[test]
fn a_guess_at_the_rows_is_a_doubt_until_it_is_stated() {
    let lines = "pets; GET /pets/{id}/leads -> [{id: string}]
        POST /pets/{id}/leads/add {walker!: string}; POST /pets/{id}/leads/remove {walker!: string}";
    let doubts = |lines: &str| Project::new(lines).report()["doubts"].to_string();
    assert!(doubts(lines).contains("`walker` is guessed to be the `id` of an item"));
    let member = "{name: walker, attach_at: walker, detach_at: walker, shown_at: [id]}";
    let stated = format!("{lines}; config: {{resources: {{pet_lead: {{member: {member}}}}}}}");
    assert!(!doubts(&stated).contains("walker"));
}

#[test]
fn one_that_no_rule_finds_can_be_configured_beside_its_parent() {
    let lines = |member: &str| {
        format!(
            "pets; Pet = {{id: string readOnly, name!: string, pack: [string]}}
            POST /pets/{{id}}/greet {{who!: string}}; POST /pets/{{id}}/shun {{whom!: string}}
            config: {{resources: {{friend: {{create: 'POST /pets/{{id}}/greet', read: 'GET /pets/{{id}}', \
            delete: 'POST /pets/{{id}}/shun', response_envelope: pack, member: {member}}}}}}}"
        )
    };
    let spec = Project::new(&lines("{name: friend_id, attach_at: who, detach_at: whom}")).spec();
    let friend = named(&spec["resources"], "friend");
    assert_eq!(arguments(friend), ["friend_id", "pet_id"]);
    assert_eq!(friend["update"], Json::Null);
    assert_eq!(named(&spec["resources"], "pet")["create"]["path"], "/pets");
    for (member, fault) in [
        (
            "{name: friend_id, attach_at: whose, detach_at: whom}",
            "has no string or number at `whose`",
        ),
        (
            "{name: friend_id, attach_at: who}",
            "would remove other members too",
        ),
        (
            "{attach_at: who, detach_at: whom}",
            "the member needs a `name`",
        ),
    ] {
        let (is_done, text) = Project::new(&lines(member)).try_run("spec");
        assert!(!is_done && text.contains(fault), "{text}");
    }
}

#[test]
fn a_resource_that_was_published_as_no_attachment_stays_none() {
    let lines = format!(
        "{LINK}; config: {{resources: {{toy: {{read: 'GET /pets/{{id}}/toys', key: id}}}}}}
         published: {{resources: {{toy: {{read: 'GET /pets/{{id}}/toys', key: id, attachment: false}}}}}}"
    );
    let spec = Project::new(&lines).spec();
    let toy = named(&spec["resources"], "toy");
    assert_eq!(
        (&toy["key"], &toy["attachment"]),
        (&json!(["id"]), &Json::Null)
    );
}

#[test]
fn it_keeps_its_published_name_apart_from_its_parents() {
    let project = Project::new(&format!(
        "{IDS}; published: {{resources: {{a_toy: {{create: 'POST /pets/{{id}}/toys'}}}}}}"
    ));
    let spec = project.spec();
    assert!(named(&spec["resources"], "a_toy")["attachment"].is_object());
    assert_eq!(named(&spec["resources"], "pet")["create"]["path"], "/pets");
}

#[test]
fn a_put_of_a_bare_array_manages_the_whole_list() {
    let lines = "GET /pets/{id}/tricks -> {tricks: [string]}; PUT /pets/{id}/tricks [string]";
    let spec = Project::new(lines).spec();
    let tricks = &spec["resources"][0];
    assert_eq!(tricks["update"]["sends_only"], "tricks");
    assert_eq!(tricks["attachment"], Json::Null);
}
