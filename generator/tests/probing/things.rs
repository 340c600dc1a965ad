//! One plain collection with somebody's object in it. A test says how its API differs.

use serde_json::{Value as Json, json};

use crate::server::{Objects, Request};
use crate::{JOURNAL, Project};

pub const READ: &str = "GET /things/{id}";
pub const THEIRS: &str = "/things/1";

pub type Reply = (u16, Json);

pub fn body(schema: &Json) -> Json {
    json!({"content": {"application/json": {"schema": schema}}})
}

/// The paths of a collection whose objects have a `name`, a `note` and these properties.
pub fn collection(noun: &str, properties: Json, required: &[&str]) -> Json {
    let mut all = json!({
        "id": {"type": "integer", "readOnly": true},
        "name": {"type": "string"},
        "note": {"type": "string"},
    });
    for (name, schema) in properties.as_object().unwrap() {
        all[name] = schema.clone();
    }
    all.as_object_mut()
        .unwrap()
        .retain(|_, schema| !schema.is_null());
    let object = json!({"type": "object", "properties": all});
    let new = json!({"type": "object", "properties": all, "required": required});
    let list = json!({"type": "array", "items": object});
    json!({
        format!("/{noun}"): {
            "get": {"responses": {"200": body(&list)}},
            "post": {"requestBody": body(&new), "responses": {"201": body(&object)}},
        },
        format!("/{noun}/{{id}}"): {
            "get": {"responses": {"200": body(&object)}},
            "parameters": [{"name": "id", "in": "path", "schema": {"type": all["id"]["type"]}}],
            "patch": {"requestBody": body(&object), "responses": {"200": body(&object)}},
            "delete": {"responses": {"204": {}}},
        },
    })
}

pub fn things(properties: Json) -> Json {
    collection("things", properties, &["name"])
}

pub fn error(status: u16, message: &str) -> Reply {
    (status, json!({ "message": message }))
}

/// What a well-behaved server does.
pub fn plain(objects: &mut Objects, request: &Request) -> Reply {
    let Request {
        method, path, body, ..
    } = request;
    let is_collection = path.matches('/').count() == 1;
    match (&**method, objects.get_mut(path)) {
        ("GET", _) if is_collection => {
            let all = objects
                .iter()
                .filter(|(key, _)| key.starts_with(&format!("{path}/")));
            (200, all.map(|(_, object)| object.clone()).collect())
        }
        ("POST", _) if is_collection => {
            let id = (100..)
                .find(|id| !objects.contains_key(&format!("{path}/{id}")))
                .unwrap();
            let mut object = body.clone();
            object["id"] = id.into();
            objects.insert(format!("{path}/{id}"), object.clone());
            (201, object)
        }
        (_, None) => error(404, "Not found"),
        ("GET", Some(object)) => (200, object.clone()),
        ("DELETE", _) => (200, objects.remove(path).unwrap()),
        (_, Some(object)) => {
            for (name, value) in body.as_object().unwrap() {
                object[name] = value.clone();
            }
            (200, object.clone())
        }
    }
}

fn theirs() -> Objects {
    Objects::from([(THEIRS.into(), json!({"id": 1, "name": "production"}))])
}

impl Project {
    pub fn serving(
        paths: Json,
        handler: impl FnMut(&mut Objects, &Request) -> Reply + Send + 'static,
    ) -> Self {
        let project = Self::new();
        let document =
            json!({"openapi": "3.0.3", "info": {"title": "Depot", "version": "1"}, "paths": paths});
        project.write("openapi.yaml", &document.to_string());
        project.write("tfsmith.yaml", "spec: openapi.yaml\n");
        project.server.depot().objects = theirs();
        project.server.depot().handler = Some(Box::new(handler));
        project
    }

    pub fn give_samples(&self, samples: Json) {
        let config = json!({"spec": "openapi.yaml", "samples": {READ: samples}});
        self.write("tfsmith.yaml", &config.to_string());
    }

    /// Probes, requires that every resource works and nothing is left, and gives the facts of `thing`.
    #[track_caller]
    pub fn learn(&self) -> Json {
        let said = self.probe("", 0);
        let is_table_row = |line: &&str| line.contains("  yes  ") || line.contains("  ?  ");
        let mut rows = said.lines().filter(is_table_row).peekable();
        assert!(
            rows.peek().is_some() && rows.all(|row| row.contains("  works  ")),
            "{said}"
        );
        self.assert_only_theirs();
        self.facts(READ)
    }

    #[track_caller]
    pub fn assert_only_theirs(&self) {
        assert_eq!(self.server.depot().objects, theirs());
        assert_eq!(self.read(JOURNAL), None);
    }

    /// Each value that a request gave this property.
    pub fn sent(&self, name: &str) -> Vec<Json> {
        let depot = self.server.depot();
        depot
            .bodies
            .iter()
            .filter_map(|body| body.get(name).cloned())
            .collect()
    }

    pub fn has_written(&self) -> bool {
        (self.server.depot().requests.iter()).any(|request| !request.starts_with("GET"))
    }
}
