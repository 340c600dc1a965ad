//! When a step fails, the probe finds the fact that makes it work.

use serde_json::{Value as Json, json};

use crate::Project;
use crate::things::{body, collection, error, plain, things};

fn text() -> Json {
    json!({"type": "string"})
}

#[test]
fn it_finds_the_value_that_a_deletes_parameter_takes() {
    let paths = things(json!({"secret": {"type": "string", "readOnly": true}}));
    let paths: Json = paths
        .to_string()
        .replace("integer", "string")
        .parse()
        .unwrap();

    let project = Project::serving(paths, |objects, request| {
        let mut request = request.clone();
        match &*request.method {
            "POST" => {
                request.body["secret"] = format!("secret-of-{}-0123456789", objects.len()).into()
            }
            "DELETE" => {
                objects.retain(|_, object| {
                    request.path
                        != format!("/things/{}", object["secret"].as_str().unwrap_or_default())
                });
                return (200, json!({}));
            }
            _ => {}
        }
        plain(objects, &request)
    });
    assert_eq!(project.learn()["parameters"]["delete.id"], "secret");
}

#[test]
fn it_finds_an_id_beside_the_object() {
    let project = Project::serving(things(json!({})), |objects, request| {
        match plain(objects, request) {
            (201, mut object) => {
                let id = object.as_object_mut().unwrap().remove("id");
                (201, json!({"thing": object, "receipt": {"number": id}}))
            }
            reply => reply,
        }
    });
    assert_eq!(project.learn()["attributes.id.issued_at"], "receipt.number");
}

#[test]
fn it_finds_the_version_that_an_update_must_send_back() {
    let project = Project::serving(things(json!({})), |objects, request| {
        let mut request = request.clone();
        match (&*request.method, objects.get(&request.path)) {
            ("POST", _) => request.body["revision"] = 1.into(),
            ("PATCH", Some(object)) if request.body["revision"] != object["revision"] => {
                return error(409, "The revision is stale");
            }
            ("PATCH", Some(object)) => {
                request.body["revision"] = (object["revision"].as_u64().unwrap() + 1).into()
            }
            _ => {}
        }
        plain(objects, &request)
    });
    assert_eq!(project.learn()["attributes.revision.always_send"], true);
}

#[test]
fn it_finds_the_value_in_a_choice_that_reads_with_a_label() {
    let colour = json!({"colour": {"type": "string", "enum": ["red", "blue"]}});
    let project = Project::serving(things(colour), |objects, request| {
        let mut request = request.clone();
        if let Some(colour) = request
            .body
            .get_mut("colour")
            .filter(|colour| colour.is_string())
        {
            *colour = json!({"label": "A colour", "value": colour});
        }
        plain(objects, &request)
    });
    assert_eq!(project.learn()["attributes.colour.reference"], "value");
}

#[test]
fn it_finds_the_call_that_frees_a_name() {
    let mut paths = things(json!({}));
    paths["/things/{id}/purge"] = json!({"delete": {}});
    let mut serial = 100;
    let project = Project::serving(paths, move |objects, request| match &*request.method {
        "POST"
            if objects
                .values()
                .any(|object| object["name"] == request.body["name"]) =>
        {
            error(409, "It already exists")
        }
        "POST" => {
            serial += 1;
            let object =
                json!({"id": serial, "name": request.body["name"], "note": request.body["note"]});
            objects.insert(format!("/things/{serial}"), object.clone());
            (201, object)
        }
        "DELETE" if request.path.ends_with("/purge") => {
            let archived = request
                .path
                .replace("/things", "/archive")
                .replace("/purge", "");
            (200, objects.remove(&archived).unwrap_or_default())
        }
        "DELETE" if objects.contains_key(&request.path) => {
            let object = objects.remove(&request.path).unwrap();
            objects.insert(request.path.replace("/things", "/archive"), object);
            (200, json!({}))
        }
        _ => plain(objects, request),
    });
    assert_eq!(project.learn()["after_delete"], "DELETE /things/{id}/purge");
}

#[test]
fn it_follows_an_object_whose_rename_changes_its_id() {
    let paths = things(json!({"id": {"type": "string", "readOnly": true}}));
    let project = Project::serving(paths, |objects, request| {
        let (status, mut object) = plain(objects, request);
        if status < 300 && ["POST", "PATCH"].contains(&&*request.method) {
            objects.retain(|_, other| *other != object);
            object["id"] = format!("id-{}", object["name"].as_str().unwrap()).into();
            objects.insert(
                format!("/things/{}", object["id"].as_str().unwrap()),
                object.clone(),
            );
        }
        (status, object)
    });
    assert_eq!(project.learn()["key_follows"], json!(["name"]));
}

#[test]
fn it_finds_that_a_create_returns_the_object_with_that_name() {
    let project = Project::serving(things(json!({})), |objects, request| {
        let namesake = objects
            .values()
            .find(|object| object["name"] == request.body["name"]);
        match namesake.filter(|_| request.method == "POST") {
            Some(object) => (200, object.clone()),
            None => plain(objects, request),
        }
    });
    assert_eq!(project.learn()["creation"], "upsert");
}

#[test]
fn it_finds_what_a_replacing_update_keeps_and_changes() {
    let mut paths =
        things(json!({"password": text(), "stamp": {"type": "integer", "readOnly": true}}));
    let item = paths["/things/{id}"].as_object_mut().unwrap();
    let update = item.remove("patch").unwrap();
    item.insert("put".into(), update);
    let mut stamp = 0;
    let project = Project::serving(paths, move |objects, request| {
        let mut request = request.clone();
        if let Some(body) = request.body.as_object_mut() {
            stamp += 1;
            body.insert("stamp".into(), stamp.into());
            body.entry("note").or_insert("".into());
            body.entry("password")
                .and_modify(|secret| *secret = "********".into());
        }
        plain(objects, &request)
    });
    let facts = project.learn();
    assert_eq!(
        [
            &facts["attributes.password.kept_if_omitted"],
            &facts["attributes.stamp.stable"]
        ],
        [true, false],
        "{facts}"
    );
}

#[test]
fn it_has_the_provider_supply_an_idempotency_key() {
    let properties = json!({"request_id": text()});
    let mut used = Vec::new();
    let project = Project::serving(things(properties), move |objects, request| {
        let mut request = request.clone();
        if let Some(body) = request.body.as_object_mut() {
            match body.remove("request_id") {
                Some(key) if !used.contains(&key) => used.push(key),
                _ => return error(400, "a new request_id is required"),
            }
        }
        plain(objects, &request)
    });
    assert_eq!(project.learn()["attributes.request_id.constant"], "{uuid}");
}

#[test]
fn an_ignored_reordering_does_not_make_a_list_unordered() {
    let properties = json!({"steps": {"type": "array", "items": text()}});
    let project = Project::serving(things(properties), |objects, request| {
        let mut request = request.clone();
        if request.method == "PATCH" {
            request.body.as_object_mut().unwrap().remove("steps");
        }
        plain(objects, &request)
    });
    project.give_samples(json!([{"steps": ["b", "a"]}, {"steps": ["a", "b"]}]));
    let facts = project.learn();
    assert!(facts["attributes.steps.unordered"].is_null(), "{facts}");
}

#[test]
fn it_finds_how_an_argument_is_cleared() {
    let project = Project::serving(things(json!({"timeout": {"type": "integer"}})), plain);
    assert_eq!(
        project.learn(),
        json!({"attributes.timeout.nullable": true})
    );
}

#[test]
fn it_creates_the_object_that_a_number_names_and_tries_other_choices() {
    let properties =
        json!({"site": {"type": "integer"}, "kind": {"type": "string", "enum": ["old", "new"]}});
    let mut paths = collection("things", properties, &["name", "site", "kind"]);
    let sites = collection("edge_sites", json!({}), &["name"]);
    paths
        .as_object_mut()
        .unwrap()
        .extend(sites.as_object().unwrap().clone());
    let project = Project::serving(paths, |objects, request| {
        match (&*request.method, &*request.path) {
            ("POST", "/things")
                if !objects.contains_key(&format!("/edge_sites/{}", request.body["site"])) =>
            {
                error(400, "No such site")
            }
            ("POST", "/things") if request.body["kind"] == "old" => {
                error(400, "That is no longer offered")
            }
            _ => plain(objects, request),
        }
    });
    project.learn();
    assert!(project.sent("kind").contains(&json!("new")));
}

#[test]
fn it_attaches_one_of_its_objects_to_another() {
    let mut paths = things(json!({}));
    let tools = collection("tools", json!({}), &["name"]);
    paths
        .as_object_mut()
        .unwrap()
        .extend(tools.as_object().unwrap().clone());
    let rows = json!({"type": "array", "items": {"properties": {"id": {"type": "integer"}}}});
    paths["/things/{id}/tools"] = json!({"get": {"responses": {"200": body(&rows)}}});
    paths["/things/{id}/tools/{tool_id}"] = json!({
        "parameters": [{"name": "tool_id", "in": "path", "schema": {"type": "integer"}}],
        "put": {"responses": {"204": {}}},
        "delete": {},
    });
    let mut members = Vec::new();
    let project = Project::serving(paths, move |objects, request| {
        match request.path.split_once("/tools") {
            Some((parent, member)) if !parent.is_empty() => {
                let member = json!({"id": member.trim_start_matches('/').parse::<u64>().ok()});
                members.retain(|other| *other != member);
                members.extend((request.method == "PUT").then_some(member));
                (200, members.clone().into())
            }
            _ => plain(objects, request),
        }
    });
    project.learn();
    assert!(
        project
            .server
            .depot()
            .requests
            .contains(&"PUT /things/100/tools/100".to_owned())
    );
}

#[test]
fn it_finds_that_a_free_name_reads_with_an_empty_value() {
    let entry = json!({"properties": {"id": text(), "values": {"type": "array", "items": text()}}});
    let write = json!({"requestBody": body(&entry), "responses": {"200": body(&entry)}});
    let paths = json!({"/things/{id}": {
        "get": {"responses": {"200": body(&entry)}},
        "put": write,
        "delete": {"responses": {"204": {}}},
    }});
    let project = Project::serving(paths, |objects, request| {
        let id = request.path.rsplit('/').next();
        match &*request.method {
            "PUT" => {
                _ = objects.insert(
                    request.path.clone(),
                    json!({"id": id, "values": request.body["values"]}),
                )
            }
            "DELETE" => _ = objects.remove(&request.path),
            _ => {}
        }
        let vacant = json!({"id": id, "values": []});
        (200, objects.get(&request.path).cloned().unwrap_or(vacant))
    });
    let facts = project.learn();
    assert_eq!(facts["gone"], json!({"when_blank": "values"}));
    assert_eq!(facts["attributes.values.mode"], "required");
}
