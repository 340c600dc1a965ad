//! What things are called.

use crate::support::{Project, Rule, named};

const MEMBERS: &str = "Member = {id: string readOnly, role: string}
    POST /teams/{team}/members Member -> 201 Member
    GET /teams/{team}/members -> [Member]
    GET /teams/{team}/members/{id} -> Member
    DELETE /teams/{team}/members/{id}";

#[test]
fn named_for_verb() {
    Rule("named_for_verb")
        .check("pets; POST /pets/{id}/actions/feed", "actions.pet_feed:")
        .near_miss_removes("-POST /pets/{id}/actions/feed; POST /pets/actions/feed");
}

#[test]
fn named_for_resource() {
    Rule("named_for_resource")
        .check(
            r#"pets; config: {resources: {animal: {read: "GET /pets/{id}"}}}"#,
            "data_sources.animals:",
        )
        .near_miss_at("data_sources.pets", "GET /pets -> {count: int}");
}

#[test]
fn named_for_sign_in() {
    Rule("named_for_sign_in")
        .check(
            "POST /login {password: string} -> {token: string}",
            "ephemeral_resources.token:",
        )
        .near_miss("-POST /login; POST /tokens {password: string} -> {token: string}");
}

#[test]
fn named_for_path() {
    Rule("named_for_path")
        .check(
            "GET /v1/shops/{shop}/orders/{id} -> {id: string}",
            "data_sources.order:",
        )
        .near_miss_removes("GET /v1/users/{user}/orders/{id} -> {id: string}");
}

#[test]
fn named_for_envelope() {
    Rule("named_for_envelope")
        .check(
            "GET /account/keys/{id} -> {ssh_key: {id: string}}",
            "data_sources.ssh_key:",
        )
        .near_miss_at(
            "data_sources.key",
            "GET /account/keys/{id} -> {key: {id: string}}",
        );
}

#[test]
fn named_for_parent() {
    Rule("named_for_parent").check(MEMBERS, "resources.team_member:");
    Rule("named_for_parent")
        .check(
            "GET /branches/{branch}/protection -> {on: bool}; config: {include: {names: ['*']}}",
            "data_sources.branch_protection:",
        )
        .near_miss("-GET /branches/{branch}/protection; GET /branch_protection -> {on: bool}");
}

#[test]
fn named_for_group() {
    Rule("named_for_group")
        .check(
            "pets; GET /uptime/checks/{id} -> {id: string}",
            "data_sources.uptime_check:",
        )
        .near_miss_at(
            "data_sources.check",
            "-GET /uptime/checks/{id}; GET /uptime/v1/checks/{id} -> {id: string}",
        );
}

#[test]
fn named_for_schema() {
    Rule("named_for_schema")
        .check(
            "ShopTill = {id: string}; GET /shops/{shop}/tills/{id} -> ShopTill",
            "data_sources.shop_till:",
        )
        .near_miss_at(
            "data_sources.till",
            "FullTill = {id: string}; GET /shops/{shop}/tills/{id} -> FullTill",
        );
}

#[test]
fn a_word_that_only_looks_like_a_prefix_or_a_plural_is_a_whole_noun() {
    Rule("named_for_path").check("GET /apis/{api_id} -> {id: string}", "data_sources.api:");
    Rule("named_for_path").check("GET /atlas/{id} -> {id: string}", "data_sources.atlas:");
}

#[test]
fn a_word_that_says_nothing_is_not_put_in_front() {
    for (path, name) in [
        ("/namespaces/{namespace}/secrets/{id}", "secret"),
        ("/projects/{project}/members/{id}", "project_member"),
        ("/shop/policies/{id}", "policy"),
        ("/posts/{post}/post_settings", "post_settings"),
    ] {
        let lines = format!("GET {path} -> {{id: string}}; config: {{include: {{names: ['*']}}}}");
        assert_eq!(Project::new(&lines).spec()["data_sources"][0]["name"], name);
    }
}

#[test]
fn a_section_may_use_a_published_name() {
    let published = "published: {data_sources: {members: {read: 'GET /teams/{team}/members'}}}";
    let config = "config: {data_sources: {members: {attributes: {team: {name: squad}}}}}";
    let spec = Project::new(&format!("{MEMBERS}; {published}; {config}")).spec();
    named(
        &named(&spec["data_sources"], "members")["attributes"],
        "squad",
    );
}

#[test]
fn a_published_parent_keeps_its_clipped_name_until_it_is_adopted() {
    let project = Project::new(
        "Map = {id: string readOnly, scale: int}; POST /atlas/{id}/maps Map -> 201 Map
         GET /atlas/{id}/maps/{map} -> Map; DELETE /atlas/{id}/maps/{map}
         published: {resources: {map: {parameters: {id: atla_id}}}}",
    );
    named(&project.spec()["resources"][0]["attributes"], "atla_id");
    project.run("gen --adopt");
    named(&project.spec()["resources"][0]["attributes"], "atlas_id");
}

#[test]
fn a_word_that_says_which_key_follows_is_no_noun() {
    let lines = "GET /group/id/{id} -> {id: string}; GET /group/name/{name} -> {id: string}";
    for name in ["group", "group_by_name"] {
        Rule("named_for_path").check(lines, &format!("data_sources.{name}:"));
    }
}

#[test]
fn one_of_several_kinds_takes_the_word_before_it() {
    let kind = |name| {
        format!(
            "GET /pets/{{id}}/export/{name} -> {{on: bool}}; PUT /pets/{{id}}/export/{name} {{on: bool}}"
        )
    };
    Rule("named_for_group")
        .check(
            &format!("pets; {}; {}", kind("datadog"), kind("syslog")),
            "resources.export_datadog:",
        )
        .near_miss_at(
            "resources.datadog",
            "-GET /pets/{id}/export/syslog; -PUT /pets/{id}/export/syslog",
        );
}
