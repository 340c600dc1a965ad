//! One root module in a temporary folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde_json::Value as Json;
use xtask::module::Module;
use xtask::tools::{Cli, TERRAFORM};

use super::mock::Mock;
use super::shell;

/// Builds the generated crates in `folder`, once.
pub fn build(folder: &str) {
    static BUILT: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if !built.contains(folder) {
        xtask::run(&mut xtask::provider_cargo(
            folder,
            &["build", "--quiet", "--workspace", "--locked"],
        ))
        .unwrap();
        built.insert(folder.to_owned());
    }
}

#[track_caller]
pub fn assert_says(text: &str, expected: &[&str]) {
    // The CLIs wrap their messages.
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in expected {
        assert!(flat.contains(part), "{part:?} is not in:\n{text}");
    }
}

pub struct Run {
    pub module: Module,
    _folder: tempfile::TempDir,
}

impl Run {
    pub fn new(cli: Cli, address: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut module = Module::new(&cli.get().unwrap(), folder.path(), address).unwrap();
        module.set("TF_CLI_ARGS", "-no-color");
        let (run, name) = (
            Self {
                module,
                _folder: folder,
            },
            address.rsplit('/').next().unwrap(),
        );
        run.file("versions.tf", &format!("terraform {{\n required_providers {{\n {name} = {{ source = {address:?} }}\n }}\n}}\n"));
        run
    }

    /// With the provider of one of the snapshots.
    pub fn snapshot(cli: Cli, name: &str) -> Self {
        build("tests/snapshots");
        Self::new(cli, &format!("terraform.local/local/{name}"))
    }

    /// With the provider `name`, generated from a document and served. It needs no build, so a test
    /// of an API's own shape should start here. `config` is more of `tfsmith.yaml`.
    pub fn served(cli: Cli, name: &str, document: &str, config: &str) -> Self {
        let mut run = Self::new(cli, &format!("terraform.local/local/{name}"));
        let project = run.module.folder.join("project");
        fs::create_dir(&project).unwrap();
        fs::write(project.join("openapi.yaml"), document).unwrap();
        let config = format!("name: {name}\nspec: openapi.yaml\nout: out\n{config}");
        fs::write(project.join("tfsmith.yaml"), config).unwrap();
        shell(&project, "tfsmith gen", true);
        run.serve(&project.join("out"));
        run
    }

    /// Has tfsmith serve the crate in `folder`, in place of any compiled provider.
    pub fn serve(&mut self, folder: &Path) {
        assert_says(&shell(folder, "tfsmith dev --no-gen", true), &["Serving"]);
        let settings = folder.join("target/tfsmith/dev.tfrc");
        self.module
            .set("TF_CLI_CONFIG_FILE", settings.to_str().unwrap());
    }

    /// With the `lab` provider, pointed at `mock`.
    pub fn lab_in(cli: Cli, mock: &Mock) -> Self {
        let mut run = Self::snapshot(cli, "lab");
        run.module.set("LAB_ENDPOINT", &mock.url);
        run
    }

    /// For what the runtime does alike under either CLI.
    pub fn lab() -> (Self, Mock) {
        let mock = Mock::start();
        (Self::lab_in(TERRAFORM, &mock), mock)
    }

    /// With the document of one of the snapshots, and without its hooks and configuration.
    pub fn served_snapshot(name: &str) -> Self {
        let document = xtask::root().join(format!("tests/snapshots/{name}/openapi.yaml"));
        let everything = r#"include: { names: ["*"] }"#;
        Self::served(
            TERRAFORM,
            name,
            &fs::read_to_string(document).unwrap(),
            everything,
        )
    }

    /// With the `transport` provider, whose document's `/v1` is the root of the mock.
    pub fn transport() -> (Self, Mock) {
        let (mut run, mock) = (Self::served_snapshot("transport"), Mock::start());
        run.module.set("TRANSPORT_ENDPOINT", &mock.url);
        (run, mock)
    }

    pub fn file(&self, name: &str, text: &str) {
        fs::write(self.module.folder.join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.module.folder.join(name)).unwrap()
    }

    /// Replaces `main.tf`. `; ` stands for a line break, which HCL needs between arguments.
    pub fn write(&self, hcl: &str) -> &Self {
        self.file("main.tf", &hcl.replace("; ", "\n"));
        self
    }

    /// All that a command prints, which must end with `status`.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> String {
        let output = self
            .module
            .command(&line.split(' ').collect::<Vec<_>>())
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "{line}\n{text}");
        text
    }

    #[track_caller]
    pub fn apply(&self) -> String {
        self.run("apply -auto-approve", 0)
    }

    #[track_caller]
    pub fn apply_fails(&self, expected: &[&str]) -> String {
        let text = self.run("apply -auto-approve", 1);
        assert_says(&text, expected);
        text
    }

    #[track_caller]
    pub fn assert_settled(&self) {
        self.run("plan -detailed-exitcode", 0);
    }

    /// Applies, and checks that this gave no warning about a write and left nothing to do.
    #[track_caller]
    pub fn settle(&self) -> String {
        let text = self.apply();
        assert_eq!(
            text.split_once("did not store").map(|(_, warning)| warning),
            None
        );
        self.assert_settled();
        text
    }

    #[track_caller]
    pub fn assert_plans(&self, expected: &[&str]) {
        assert_says(&self.run("plan -detailed-exitcode", 2), expected);
    }

    #[track_caller]
    pub fn destroy(&self) -> String {
        self.run("destroy -auto-approve", 0)
    }

    /// The actions of each resource that the plan would change.
    #[track_caller]
    pub fn changes(&self) -> BTreeMap<String, Json> {
        self.run("plan -out=plan", 0);
        let plan: Json = self.run("show -json plan", 0).parse().unwrap();
        let changes = plan["resource_changes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|change| change["change"]["actions"][0] != "no-op");
        changes
            .map(|change| {
                (
                    change["address"].as_str().unwrap().to_owned(),
                    change["change"]["actions"].clone(),
                )
            })
            .collect()
    }

    pub fn state(&self) -> Json {
        fs::read_to_string(self.module.folder.join("terraform.tfstate"))
            .map_or(Json::Null, |text| text.parse().unwrap_or_default())
    }

    /// The stored instance of `TYPE.NAME`, or null.
    pub fn instance(&self, address: &str) -> Json {
        let state = self.state();
        let is_wanted =
            |r: &&Json| address.split_once('.') == r["type"].as_str().zip(r["name"].as_str());
        let found = state["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .find(is_wanted);
        found.map_or(Json::Null, |resource| resource["instances"][0].clone())
    }

    pub fn attributes(&self, address: &str) -> Json {
        self.instance(address)["attributes"].clone()
    }
}
