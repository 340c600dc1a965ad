//! The state of every release, and the hooks and the hand-written provider of 0.1.0, with today's code.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;

use serde_json::Value as Json;
use xtask::tools::Cli;

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, shell};

in_both!(
    the_state_of_0_1_0_plans_no_change,
    the_state_of_0_2_0_plans_no_change
);

/// A folder of `tests/released`.
struct Release(&'static str);

impl Release {
    fn folder(&self) -> PathBuf {
        xtask::root().join("tests/released").join(self.0)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder().join(name)).unwrap()
    }

    /// Makes `folder` a copy of the project that uses today's runtime.
    fn copy_to(&self, folder: &Path) {
        fs::create_dir_all(folder).unwrap();
        shell(folder, &format!("cp -R {:?}/. .", self.folder()), true);
        let runtime = format!("{:?}", xtask::root().join("runtime"));
        let config = self
            .read("tfsmith.yaml")
            .replace("../../../../runtime", &runtime);
        fs::write(folder.join("tfsmith.yaml"), config).unwrap();
    }

    /// It answers reads as the API did when the state was recorded, and refuses any write.
    fn api(&self) -> Mock {
        let (mock, objects) = (
            Mock::start(),
            self.read("objects.json").parse::<Json>().unwrap(),
        );
        mock.script(move |request, _| {
            let (start, query) = request.line.split_once('?').unwrap_or((&request.line, ""));
            let is_later_page = query
                .split('&')
                .any(|pair| pair.starts_with("page=") && pair != "page=1");
            let body = match start {
                "POST /session" => r#"{"token": "a-session-token"}"#.to_owned(),
                "GET /bins" if is_later_page => "[]".to_owned(),
                "GET /bins" => format!("[{}, {}]", objects["/bins/b1"], objects["/bins/b2"]),
                _ => match start.strip_prefix("GET ") {
                    Some(path) => objects.get(path)?.to_string(),
                    None => return Some(Reply::new(405, "nothing may be written")),
                },
            };
            Some(Reply::new(200, body).header("Content-Type", "application/json"))
        });
        mock
    }

    /// `without_private_data` is what a plan says once the state has lost that data.
    fn assert_states_settle(&self, run: &Run, without_private_data: &[&str]) {
        run.file("versions.tf", "");
        run.file("main.tf", &self.read("main.tf"));
        for state in ["earlier.state.json", "current.state.json"] {
            run.file("terraform.tfstate", &self.read(state));
            run.assert_settled();
        }
        // What today's provider stores from it settles too.
        run.run("apply -refresh-only -auto-approve", 0);
        run.assert_settled();

        // Without its private data the same state shows drift, so that data was understood.
        let mut state: Json = self.read("current.state.json").parse().unwrap();
        for resource in state["resources"].as_array_mut().unwrap() {
            resource["instances"][0]
                .as_object_mut()
                .unwrap()
                .remove("private");
        }
        run.file("terraform.tfstate", &state.to_string());
        run.assert_plans(without_private_data);
    }
}

fn the_state_of_0_1_0_plans_no_change(cli: Cli) {
    static BUILT: Once = Once::new();
    let release = Release("0.1.0");
    BUILT.call_once(|| {
        // The folder is the same each time, so that Cargo reuses what it compiled.
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("released");
        _ = fs::remove_dir_all(&folder);
        release.copy_to(&folder);
        shell(&folder, "tfsmith gen; cd provider; cargo build", true);
    });
    let (mock, mut run) = (release.api(), Run::new(cli, "example.com/tests/depot"));
    run.module.set("DEPOT_ENDPOINT", &mock.url);
    let depot = run.read("cli.tfrc");
    let line = depot.lines().find(|line| line.contains("/depot")).unwrap();
    let both = format!(
        "{line}\n{}",
        line.replacen("tests/depot", "tests/ledger", 1)
    );
    run.file("cli.tfrc", &depot.replace(line, &both));
    release.assert_states_settle(
        &run,
        &[
            "depot_bin.made will be updated",
            "ledger_entry.first will be created",
        ],
    );
    assert!(!mock.requests("GET /bins/b1?hooked=yes").is_empty());
}

fn the_state_of_0_2_0_plans_no_change(cli: Cli) {
    let release = Release("0.2.0");
    let (mock, mut run) = (release.api(), Run::new(cli, "example.com/tests/harbour"));
    run.module.set("HARBOUR_ENDPOINT", &mock.url);
    let project = run.module.folder.join("project");
    release.copy_to(&project);
    shell(&project, "tfsmith gen", true);
    run.serve(&project.join("provider"));
    release.assert_states_settle(&run, &["harbour_boat.made will be updated"]);
}

#[test]
fn the_probe_removes_what_the_journal_of_0_2_0_lists_and_nothing_else() {
    let (release, project, mock) = (
        Release("0.2.0"),
        tempfile::tempdir().unwrap(),
        Mock::start(),
    );
    release.copy_to(project.path());
    let [mut journal, theirs, left] = ["journal.json", "objects.json", "journal.objects.json"]
        .map(|name| release.read(name).parse::<Json>().unwrap());
    journal["endpoint"] = mock.url.clone().into();
    let journal_path = project.path().join(".tfsmith.probe.json");
    fs::write(&journal_path, journal.to_string()).unwrap();

    let [mut theirs, left] = [theirs, left].map(|all| all.as_object().unwrap().clone());
    theirs.retain(|_, answer| answer.is_object());
    assert!(!left.is_empty());
    mock.state().store.objects = theirs.clone().into_iter().chain(left).collect();
    let probe = format!(
        "HARBOUR_ENDPOINT={} HARBOUR_TOKEN=a-token tfsmith probe boat --yes --rate 1000",
        mock.url
    );
    let said = shell(project.path(), &probe, true);
    assert_eq!(mock.state().store.objects, theirs.into_iter().collect());
    assert!(!journal_path.exists(), "{said}");
}
