//! `tfsmith probe`, against a server that departs from its document.

mod facts;
mod faults;
mod learning;
mod leftovers;
mod others;
mod random;
mod safety;
mod server;
mod side_effects;
mod things;
mod yard;

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value as Json, json};
use server::Server;

const OBSERVED: &str = "tfsmith.observed.yaml";
const JOURNAL: &str = ".tfsmith.probe.json";

/// A box's wood may be changed, and its password is left for the probe to find required.
const CONFIG: &str = "spec: openapi.yaml\nsamples: { 'GET /boxes/{id}': [{}, { wood: pine }] }\n";

struct Project {
    folder: tempfile::TempDir,
    server: Server,
    token: &'static str,
}

impl Project {
    fn new() -> Self {
        let project = Self {
            folder: tempfile::tempdir().unwrap(),
            server: Server::start(),
            token: "a-secret-token",
        };
        project.write("openapi.yaml", include_str!("openapi.yaml"));
        project.write("tfsmith.yaml", CONFIG);
        project
    }

    fn yard() -> Self {
        let project = Self::new();
        project.write("openapi.yaml", include_str!("yard.yaml"));
        project.write("tfsmith.yaml", "spec: openapi.yaml\n");
        project
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.path().join(name)).ok()
    }

    fn spawn(&self, line: &str, endpoint: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfsmith"));
        command
            .args(line.split(' '))
            .current_dir(self.folder.path());
        command
            .env("DEPOT_ENDPOINT", endpoint)
            .env("DEPOT_TOKEN", self.token);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    #[track_caller]
    fn run(&self, line: &str, status: i32) -> String {
        finish(self.spawn(line, &self.server.url), Some(status))
    }

    #[track_caller]
    fn probe(&self, more: &str, status: i32) -> String {
        self.run(format!("probe --yes --rate 1000 {more}").trim(), status)
    }

    /// The standard output of a probe, whatever its exit status.
    fn probe_for_output(&self) -> String {
        let output = self
            .spawn("probe --yes --rate 1000", &self.server.url)
            .wait_with_output()
            .unwrap();
        assert!(!String::from_utf8_lossy(&output.stderr).contains("panicked"));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Kills a probe that is held up at a request which the server has acted on.
    #[cfg(unix)]
    fn kill_at(&self, request: &'static str) {
        self.kill_naming("box_label", request);
    }

    #[cfg(unix)]
    fn kill_naming(&self, names: &str, request: &'static str) {
        self.server.depot().stall = Some(request);
        let mut probe = self.spawn(
            format!("probe --yes --rate 1000 {names}").trim(),
            &self.server.url,
        );
        while self.server.depot().stall.is_some() {
            assert!(
                probe.try_wait().unwrap().is_none(),
                "{request} was never sent"
            );
            std::thread::sleep(Duration::from_millis(10));
        }
        probe.kill().unwrap();
        finish(probe, None);
    }

    fn facts(&self, read: &str) -> Json {
        let file: Json = serde_yaml::from_str(&self.read(OBSERVED).unwrap_or("{}".into())).unwrap();
        let facts = file["resources"][read].as_object().into_iter().flatten();
        facts
            .map(|(key, fact)| (key.clone(), fact["is"].clone()))
            .collect()
    }

    #[track_caller]
    fn assert_untouched(&self) {
        assert_eq!(self.server.depot().objects, Server::start().depot().objects);
        assert_eq!(self.read(JOURNAL), None);
    }
}

#[track_caller]
fn finish(child: Child, status: Option<i32>) -> String {
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), status, "{text}");
    text
}

/// A probe spends most of its time waiting.
fn side_by_side<T: Send>(cases: impl IntoIterator<Item = T>, check: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| check(case));
        }
    });
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn it_learns_where_the_document_is_wrong_and_leaves_nothing() {
    let project = Project::new();
    let said = project.probe("", 0);
    project.assert_untouched();
    let facts = project.facts("GET /boxes/{id}");
    for (key, value) in [
        ("response_envelope", json!("data")),
        (
            "gone",
            json!({"message": "No such box", "message_status": 400}),
        ),
        ("attributes.password.mode", json!("required")),
        ("attributes.size.server_default", json!(3)),
        ("attributes.stickers.unordered", json!(true)),
        ("attributes.wood.forces_replacement", json!(true)),
    ] {
        assert_eq!(facts[key], value, "{key} in {facts}\n{said}");
    }
    let label = project.facts("GET /boxes/{box_id}/labels/{id}");
    assert_eq!(
        [&label["update_style"], &label["attributes.created_by.type"]],
        ["full", "string"],
        "{said}"
    );
    assert_eq!(project.facts("GET /crates/{crate}")["key"], "number");
    assert_says(
        &project.run("explain box", 0),
        &["# observed: two creates that omitted the attribute got"],
    );

    let file = project.read(OBSERVED).unwrap();
    for data in [
        "tfsmithprobe",
        "a-secret-token",
        "someone@",
        "their",
        "Change-me",
    ] {
        assert!(!file.contains(data), "{data}");
    }
    project.probe("", 0);
    assert_eq!(project.read(OBSERVED).unwrap(), file);
}

#[test]
fn it_learns_what_to_wait_for_how_lists_page_and_what_writes_ignore() {
    let project = Project::yard();
    let samples = "samples: { 'GET /cranes/{id}': [{}, { model: mobile }] }";
    project.write("tfsmith.yaml", &format!("spec: openapi.yaml\n{samples}"));
    let said = project.probe("crane truck", 0);
    project.assert_untouched();
    assert!(!said.contains("fails"), "{said}");
    let crane = project.facts("GET /cranes/{id}");
    let paging = json!({"offset": "offset"});
    for (key, value) in [
        ("paging", paging),
        ("attributes.has_light.always_send", json!(true)),
        ("attributes.slogan.in_create", json!(false)),
        ("attributes.allowed_cidrs.equivalence", json!("address")),
        ("attributes.model.forces_replacement", json!(true)),
        ("attributes.maker.forces_replacement", json!(true)),
        ("attributes.maker.returned", Json::Null),
        ("attributes.model.always_send", Json::Null),
    ] {
        assert_eq!(crane[key], value, "{key} in {crane}\n{said}");
    }
    let wait = &crane["wait"];
    assert_eq!(
        [&wait["pending"][0], &wait["done"][0]],
        ["creating", "standing"]
    );
    let truck = project.facts("GET /trucks/{id}");
    assert_eq!(truck["job"]["read"], "GET /tasks/{id}", "{truck}\n{said}");
    assert_eq!(truck["attributes.motto.returned"], false);
    assert_says(
        &project.run("explain truck", 0),
        &["its drift will not show"],
    );
}

#[test]
fn it_guesses_no_id_and_writes_only_to_its_own_objects() {
    let project = Project::new();
    let said = project.probe("", 0);
    assert_says(
        &said,
        &[
            "never guesses an id",
            r#"samples: { "GET /routes/{id}": [{ carrier_id: VALUE }] }"#,
            "settings: the object exists already",
        ],
    );
    let theirs = Server::start().depot().objects.clone();
    for request in project
        .server
        .depot()
        .requests
        .iter()
        .filter(|request| !request.starts_with("GET"))
    {
        let path = request.split(' ').nth(1).unwrap();
        assert!(
            !theirs.contains_key(path) && !path.starts_with("/boxes/1/") && path != "/routes",
            "{request}"
        );
    }
}

#[test]
fn only_the_facts_that_would_break_users_wait_to_be_adopted() {
    let project = Project::new();
    project.run("gen", 0);
    assert_says(&project.probe("box", 0), &["gen --adopt"]);
    project.run("gen", 0);
    let observed = |line: &str| {
        let text = project.run("explain box", 0);
        let mut lines = text.lines();
        lines.any(|text| text.contains(line) && text.contains("# observed"))
    };
    assert!(observed("response_envelope: data") && observed("server_default: 3"));
    assert!(!observed("mode: required") && !observed("forces_replacement: true"));
    project.run("gen --adopt box", 0);
    assert!(observed("mode: required") && observed("forces_replacement: true"));
}

#[test]
fn it_leaves_alone_another_object_that_a_create_names() {
    let project = Project::yard();
    let said = project.probe("dock", 0);
    assert_says(&said, &["that is proved to be the new one"]);
    assert_eq!(
        project.server.depot().objects["/docks/1"]["name"],
        "their-dock"
    );
}

#[test]
fn of_two_arguments_that_exclude_each_other_neither_is_required() {
    let project = Project::yard();
    let said = project.probe("gate", 0);
    assert_says(
        &said,
        &["fails    yes     yes     NO", "accepts a change of"],
    );
    assert_eq!(project.facts("GET /gates/{id}"), json!({}));
}

#[test]
fn it_asks_first() {
    let project = Project::new();
    assert_says(
        &project.run("probe", 1),
        &[
            &project.server.url,
            r#"POST /boxes {"name":"tfsmithprobe"#,
            r#""wood":"pine""#,
            "was not confirmed",
        ],
    );
    assert!(project.server.depot().requests.is_empty());
}

#[test]
fn a_named_singleton_is_put_back_and_other_facts_stay() {
    let project = Project::new();
    project.probe("crate", 0);
    project.probe("settings", 0);
    assert!(
        project
            .server
            .depot()
            .requests
            .contains(&"PUT /settings".to_owned())
    );
    project.assert_untouched();
    assert_eq!(project.facts("GET /crates/{crate}")["key"], "number");
}

#[test]
fn read_only_only_reads() {
    let project = Project::new();
    project.run("probe --read-only", 0);
    assert!(
        project
            .server
            .depot()
            .requests
            .iter()
            .all(|request| request.starts_with("GET"))
    );
    assert_eq!(
        project.facts("GET /boxes/{id}")["response_envelope"],
        "data"
    );
}

#[test]
fn check_fails_once_the_api_has_changed() {
    let project = Project::new();
    project.probe("box", 0);
    let file = project.read(OBSERVED);
    project.probe("box --check", 0);
    project.server.depot().default_size = 4;
    assert_says(
        &project.probe("box --check", 1),
        &["`attributes.size.server_default` was 3, and now is 4"],
    );
    assert_eq!(project.read(OBSERVED), file);
}

#[test]
fn a_configured_line_that_contradicts_it_wins_with_a_warning() {
    let project = Project::new();
    project.probe("box", 0);
    project.write(
        "tfsmith.yaml",
        "spec: openapi.yaml\nresources: { box: { attributes: { size: { server_default: 5 } } } }\n",
    );
    assert_says(
        &project.run("spec", 0),
        &[
            r#""server_default": "5""#,
            "this line overrides `server_default: 3`",
        ],
    );
}

#[test]
fn it_stops_at_the_cap_and_cleans_up() {
    let project = Project::new();
    assert_says(
        &project.probe("--max-requests 8", 0),
        &["reached --max-requests"],
    );
    project.assert_untouched();
}

#[cfg(unix)]
#[test]
fn it_cleans_up_after_ctrl_c() {
    let project = Project::new();
    let probe = project.spawn("probe --yes --rate 20", &project.server.url);
    while !project
        .server
        .depot()
        .requests
        .iter()
        .any(|request| request.starts_with("PATCH"))
    {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(
        Command::new("kill")
            .args(["-INT", &probe.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    assert_says(&finish(probe, Some(1)), &["was interrupted"]);
    project.assert_untouched();
    assert_eq!(project.read(OBSERVED), None);
}

#[cfg(unix)]
#[test]
fn the_next_run_cleans_up_after_a_kill_but_only_at_the_same_endpoint() {
    for request in ["PATCH /boxes", "POST /boxes/", "DELETE /boxes"] {
        let project = Project::new();
        project.kill_at(request);
        let elsewhere = finish(project.spawn("probe --yes", &Server::start().url), Some(1));
        assert_says(&elsewhere, &["an earlier probe left at"]);
        let said = project.probe("crate", 0);
        // A label has no list, so one whose create was never answered can only be named.
        if request == "POST /boxes/" {
            assert_says(
                &said,
                &[
                    "These objects may be left",
                    "label named like `tfsmithprobe",
                ],
            );
            project
                .server
                .depot()
                .objects
                .retain(|path, _| !path.contains("labels"));
            fs::remove_file(project.folder.path().join(JOURNAL)).unwrap();
        }
        project.assert_untouched();
    }
}

#[cfg(unix)]
#[test]
fn an_object_whose_create_was_never_answered_is_found_in_its_list() {
    let project = Project::new();
    project.write(
        "tfsmith.yaml",
        "spec: openapi.yaml\nsamples: { 'GET /boxes/{id}': [{ password: sample }] }\n",
    );
    project.kill_naming("box", "POST /boxes");
    project.probe("crate", 0);
    project.assert_untouched();
}

#[test]
fn a_damaged_or_later_file_is_refused() {
    let project = Project::new();
    for (text, words) in [
        ("version: 3\nresources: {}", "has format version 3"),
        ("version: 1\nresources: [", "restore it"),
        ("", "restore it"),
        (
            "version: 1\nresources: { GET /x: { key: id } }",
            "restore it",
        ),
        (
            "version: 1\nresources: { GET /x: { kye: { is: id, seen: so } } }",
            "`kye` is not a valid fact",
        ),
    ] {
        project.write(OBSERVED, text);
        for line in ["gen", "probe --yes"] {
            assert_says(&project.run(line, 1), &[OBSERVED, words]);
        }
    }
}
