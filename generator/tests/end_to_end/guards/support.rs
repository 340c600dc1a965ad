use std::process::Command;

use serde_json::{Value as Json, json};
use tfsmith_runtime::session::{Object, Report, Session};
use tfsmith_runtime::{Diagnostic, DiagnosticKind};

use crate::support::mock::Mock;

/// A collection of things. `fields` is more properties, as YAML, and `edit` changes the paths.
pub fn document(fields: &str, edit: impl FnOnce(&mut Json)) -> Json {
    let mut properties =
        yaml("{id: {type: string, readOnly: true}, name: {type: string}, note: {type: string}}");
    let more = yaml(&format!("{{{fields}}}"));
    properties
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    let thing = json!({"type": "object", "required": ["name"], "properties": properties});
    let (one, all) = (
        body(thing.clone()),
        body(json!({"type": "array", "items": thing})),
    );
    let mut paths = json!({
        "/things": {
            "get": {"responses": {"200": all}},
            "post": {"requestBody": one, "responses": {"201": one}},
        },
        "/things/{id}": {
            "get": {"responses": {"200": one}},
            "put": {"requestBody": one, "responses": {"200": one}},
            "delete": {"responses": {"204": {}}},
        },
    });
    edit(&mut paths);
    json!({"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths})
}

pub fn yaml(text: &str) -> Json {
    serde_yaml::from_str(text).unwrap()
}

pub fn body(schema: Json) -> Json {
    json!({"content": {"application/json": {"schema": schema}}})
}

pub fn remove(paths: &mut Json, path: &str, method: &str) -> Json {
    paths[path].as_object_mut().unwrap().remove(method).unwrap()
}

/// Has objects addressed by their name.
pub fn by_name(paths: &mut Json) {
    paths["/things/{name}"] = paths
        .as_object_mut()
        .unwrap()
        .remove("/things/{id}")
        .unwrap();
}

/// The specification for a document. `lines` are those under `resources.thing` in `tfsmith.yaml`.
pub fn specification(document: &Json, lines: &str) -> Json {
    let folder = tempfile::tempdir().unwrap();
    let config = format!("name: shop\nspec: openapi.json\nresources: {{ thing: {{ {lines} }} }}");
    std::fs::write(folder.path().join("openapi.json"), document.to_string()).unwrap();
    std::fs::write(folder.path().join("tfsmith.yaml"), config).unwrap();
    let mut tfsmith = Command::new(env!("CARGO_BIN_EXE_tfsmith"));
    let output = tfsmith
        .arg("spec")
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

pub struct Shop {
    pub mock: Mock,
    pub session: Session,
}

impl Shop {
    pub fn new(document: &Json, lines: &str) -> Self {
        Self::of(specification(document, lines))
    }

    pub fn of(specification: Json) -> Self {
        let provider =
            tfsmith::serve::provider(&serde_json::from_value(specification).unwrap(), "1");
        let shop = Self {
            mock: Mock::start(),
            session: Session::new(provider).unwrap(),
        };
        shop.next_run();
        shop
    }

    /// Starts another run of Terraform, which shares nothing with the one before.
    pub fn next_run(&self) {
        let settings = json!({"endpoint": self.mock.url});
        self.session.configure(&settings).into_result().unwrap();
    }

    pub fn put(&self, key: &str, object: Json) {
        self.mock
            .state()
            .store
            .objects
            .insert(format!("/things/{key}"), object);
    }

    pub fn object(&self, key: &str) -> Json {
        self.mock.object(&format!("/things/{key}"))
    }

    pub fn create(&self, config: Json) -> Report<Object> {
        self.next_run();
        self.session.create("thing", &config)
    }

    /// A create that must succeed with no warning.
    #[track_caller]
    pub fn created(&self, config: Json) -> Object {
        quietly(self.create(config))
    }

    pub fn refresh(&self, object: &Object) -> Report<Object> {
        self.next_run();
        self.session.read("thing", object)
    }

    pub fn update(&self, object: &Object, config: Json) -> Report<Object> {
        self.next_run();
        self.session.update("thing", object, &config)
    }

    pub fn delete(&self, object: &Object) -> Report<Object> {
        self.next_run();
        self.session.delete("thing", object)
    }

    /// Whether the next plan, with its refresh, has a change.
    #[track_caller]
    pub fn plans_change(&self, object: &Object, config: &Json) -> bool {
        let object = self.refresh(object).into_result().unwrap();
        let plan = self
            .session
            .plan("thing", &object, config)
            .into_result()
            .unwrap();
        plan.unwrap().planned != object.state
    }

    #[track_caller]
    pub fn assert_only_read(&self) {
        assert_eq!(
            self.mock.requests("").len(),
            self.mock.requests("GET").len()
        );
    }
}

#[track_caller]
pub fn quietly(report: Report<Object>) -> Object {
    assert!(
        report.errors.is_empty() && report.warnings.is_empty(),
        "{report:#?}"
    );
    report.value
}

/// Checks the kind of the first diagnostic, and some of its words.
#[track_caller]
pub fn assert_first(diagnostics: &[Diagnostic], kind: DiagnosticKind, words: &str) {
    let is_expected =
        |first: &Diagnostic| first.kind() == kind && first.to_string().contains(words);
    assert!(
        diagnostics.first().is_some_and(is_expected),
        "{diagnostics:#?}"
    );
}
