//! The facts that the probe records are true, hold no data, and outlast an outage.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use crate::server::{Objects, Request};
use crate::things::{READ, Reply, THEIRS, body, error, plain, things};
use crate::{OBSERVED, Project, assert_says, side_by_side};

/// Whether the probe finds that `colour` forces replacement, where a change of it gets this reply.
fn is_fixed(change: fn(&mut Json, &Json) -> Option<Reply>) -> bool {
    let colour = json!({"colour": {"type": "string", "enum": ["red", "blue"]}});
    let project = Project::serving(
        things(colour),
        move |objects: &mut Objects, request: &Request| {
            let mut request = request.clone();
            if request.method == "PATCH"
                && let Some(colour) = request.body.as_object_mut().unwrap().remove("colour")
                && let Some(reply) = change(objects.get_mut(&request.path).unwrap(), &colour)
            {
                return reply;
            }
            plain(objects, &request)
        },
    );
    project.probe("", 0);
    project.assert_only_theirs();
    project.facts(READ)["attributes.colour.forces_replacement"] == true
}

#[test]
fn a_value_that_is_called_immutable_or_is_passed_over_forces_replacement() {
    assert!(is_fixed(|_, _| Some(error(
        422,
        "colour cannot be changed"
    ))));
    assert!(is_fixed(|_, _| None));
}

#[test]
fn a_refusal_about_who_when_or_which_value_forces_no_replacement() {
    assert!(!is_fixed(|_, _| Some(error(
        402,
        "colour cannot be changed"
    ))));
    assert!(!is_fixed(|_, _| Some(error(
        409,
        "colour cannot be changed"
    ))));
    assert!(!is_fixed(|_, _| Some(error(
        400,
        "colour cannot be changed while it runs"
    ))));
    assert!(!is_fixed(|_, _| Some(error(
        422,
        "That colour is not offered"
    ))));
    assert!(!is_fixed(|_, _| Some(error(
        400,
        "colour is read-only for developers"
    ))));
}

#[test]
fn a_deferred_change_forces_no_replacement() {
    assert!(!is_fixed(|object, _| {
        object["has_changes_to_apply"] = true.into();
        None
    }));
}

#[test]
fn only_an_error_that_says_so_shows_that_an_object_is_gone_and_only_with_its_status() {
    let gone = |status, message: &'static str| {
        let project = Project::serving(things(json!({})), move |objects, request| {
            match plain(objects, request) {
                (404, _) if message.starts_with('<') => (status, message.into()),
                (404, _) => error(status, message),
                reply => reply,
            }
        });
        project.probe("", 0);
        project.facts(READ)["gone"].clone()
    };
    let tied = json!({"message": "The thing does not exist", "message_status": 400});
    assert_eq!(gone(400, "The thing does not exist"), tied);
    let others = [
        (400, "Please contact support"),
        (401, "Token not found"),
        (400, "The thing does not exist or is private"),
        (400, "<p>Page not found</p>"),
    ];
    side_by_side(others, |(status, message)| {
        assert_eq!(gone(status, message), Json::Null, "{message}")
    });
}

#[test]
fn an_outage_erases_no_fact() {
    let mut paths = things(json!({"motto": {"type": "string"}}));
    paths["/things/{id}"]["patch"]["requestBody"] =
        body(&json!({"properties": {"note": {"type": "string"}}}));
    let project = Project::serving(paths, plain);
    assert_eq!(project.learn()["attributes.motto.in_update"], true);
    let file = project.read(OBSERVED);
    project.server.depot().fault =
        Some(|request, _| request.starts_with("PATCH").then(|| error(503, "Down")));
    assert_says(&project.probe("", 0), &["learnt nothing new"]);
    assert_eq!(project.read(OBSERVED), file);
}

#[test]
fn a_value_that_may_come_from_the_account_is_no_default() {
    let properties = json!({
        "contact": {"type": "string"},
        "tax_number": {"type": "integer"},
        "network": {"type": "integer"},
        "max_size": {"type": "integer"},
        "spend_limit": {"type": "integer"},
        "strict": {"type": "boolean", "description": "Defaults to the account's setting."},
    });
    let project = Project::serving(things(properties), |objects, request| {
        let mut request = request.clone();
        if request.method == "POST" {
            let inherited = json!({"contact": "Ann", "tax_number": 815_162_342, "network": 7, "max_size": 100,
                    "spend_limit": 500, "strict": true});
            request
                .body
                .as_object_mut()
                .unwrap()
                .extend(inherited.as_object().unwrap().clone());
        }
        plain(objects, &request)
    });
    assert_eq!(
        project.learn(),
        json!({"attributes.max_size.server_default": 100})
    );
}

#[test]
fn a_name_in_its_own_object_is_recorded_only_if_it_is_in_the_apis_words() {
    let mut paths = things(json!({}));
    paths["/things/{id}"]["get"] = json!({"responses": {"200": {}}});
    let project = Project::serving(paths, |objects, request| {
        let mut request = request.clone();
        if request.method == "POST" {
            (request.body["ann_lee"], request.body["avatar_url"]) = ("owner".into(), "/".into());
        }
        plain(objects, &request)
    });
    let facts = project.learn().to_string();
    assert!(
        facts.contains("avatar_url") && !facts.contains("ann"),
        "{facts}"
    );
}

#[test]
fn a_guessed_key_that_lags_is_not_replaced_by_one_that_reads_sooner() {
    let paths = things(json!({"id": {"type": "string", "readOnly": true}}));
    let mut created = None;
    let project = Project::serving(paths, move |objects, request| {
        let mut request = request.clone();
        let is_named = |object: &Json| request.path.ends_with(object["name"].as_str().unwrap());
        if let Some((path, _)) = objects.iter().find(|(_, object)| is_named(object)) {
            request.path = path.clone();
        } else if request.path == "/things/100"
            && created.get_or_insert_with(Instant::now).elapsed() < Duration::from_millis(2500)
        {
            return error(404, "Not found");
        }
        plain(objects, &request)
    });
    assert_eq!(project.learn()["key"], Json::Null);
}

#[test]
fn a_call_that_refuses_an_existing_object_is_no_update_unless_it_has_a_switch() {
    let update = |parameters: Json| {
        let role = body(&json!({"properties": {"note": {"type": "string"}}}));
        let post = json!({"summary": "Create or update a role", "requestBody": role, "parameters": parameters});
        let item = json!({"get": {"responses": {"200": role}}, "post": post, "delete": {}});
        let project =
            Project::serving(
                json!({"/roles/{name}": item}),
                |objects, request| match &*request.method {
                    "POST" if objects.contains_key(&request.path) => {
                        error(400, "The role already exists")
                    }
                    "POST" => {
                        objects.insert(request.path.clone(), request.body.clone());
                        (200, json!({}))
                    }
                    _ => plain(objects, request),
                },
            );
        project.probe("", 0);
        project.facts("GET /roles/{name}")["update"].clone()
    };
    assert_eq!(update(json!([])), "none");
    let switch = json!([{"name": "clobber", "in": "query", "schema": {"type": "boolean"}}]);
    assert_eq!(update(switch), Json::Null);
}

#[test]
fn a_sampled_change_that_is_refused_is_reported() {
    let project = Project::serving(
        things(json!({"tier": {"type": "string"}})),
        |objects, request| match request.body["tier"] == "gold" {
            true => error(400, "Sold out"),
            false => plain(objects, request),
        },
    );
    project.give_samples(json!([{"tier": "free"}, {"tier": "gold"}]));
    assert_says(
        &project.probe("", 0),
        &["  partly  ", "`tier` failed", "Sold out"],
    );
}

#[test]
fn reading_alone_records_no_name_that_the_document_lacks() {
    let mut paths = things(json!({}));
    paths["/things/{id}"]["get"] = json!({"responses": {"200": {}}});
    let project = Project::serving(paths, plain);
    project.server.depot().objects.get_mut(THEIRS).unwrap()["ann_lee"] = "owner".into();
    project.run("probe --read-only", 0);
    let file = project.read(OBSERVED).unwrap();
    assert!(
        file.contains("response_envelope") && !file.contains("ann_lee"),
        "{file}"
    );
}

#[test]
fn facts_under_which_a_step_does_worse_are_not_kept() {
    // A create's response names a task, which is never done. Without the task, the create works.
    let mut paths = things(json!({}));
    let task = json!({"properties": {"status": {"type": "string", "enum": ["running", "failed"]}}});
    paths["/tasks/{id}"] = json!({"get": {"responses": {"200": body(&task)}}});
    let project = Project::serving(paths, |objects, request| {
        match (&*request.method, &*request.path) {
            (_, "/tasks/7") => (200, json!({"status": "failed"})),
            ("POST", _) => {
                let (status, mut object) = plain(objects, request);
                object["task_id"] = 7.into();
                (status, object)
            }
            _ => plain(objects, request),
        }
    });
    assert_eq!(project.learn(), json!({}));
}

#[test]
fn a_destructive_fact_of_0_2_0_is_a_doubt_until_it_is_probed_again() {
    let project = Project::serving(things(json!({})), plain);
    let seen = "seen: so";
    let facts = format!(
        "attributes.note.forces_replacement: {{ is: true, {seen} }}, gone: {{ is: {{ message: Please call }}, {seen} }}"
    );
    project.write(
        OBSERVED,
        &format!("version: 1\nresources: {{ '{READ}': {{ {facts} }} }}"),
    );
    project.run("gen --report report.json", 0);
    let report = project.read("report.json").unwrap();
    assert_eq!(
        report.matches("did not rule out other causes").count(),
        2,
        "{report}"
    );
    let spec = project.run("spec", 0);
    assert_says(&spec, &["replacement_doubt", r#""status": 400"#]);
    assert_eq!(project.learn(), json!({}));
}
