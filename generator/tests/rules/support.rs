//! Runs an example through `tfsmith explain`, whose comments name the rule behind each line.

use std::fs;
use std::process::Command;

use serde_json::{Map, Value as Json};
use tfsmith::pipeline::{Build, Input};

use crate::notation::Example;

pub struct Rule(pub &'static str);

/// An example that a rule has spoken on.
pub struct Checked {
    rule: &'static str,
    lines: String,
    /// The end of the keys that lead to the line, or the operation that was left out.
    subject: String,
    /// The keys of the resource or attribute that the line is about. A left-out operation has none.
    owner: Option<String>,
    /// The line's keys below its owner.
    key: String,
}

impl Rule {
    /// `expected` is a line of the explained configuration, with the end of the keys that lead to
    /// it: `pet.create: POST /pets`. This rule must have given it.
    #[track_caller]
    pub fn check(self, lines: &str, expected: &str) -> Checked {
        let project = Project::new(lines);
        let config = project.run("explain --as-config");
        let found = given_by(self.0, &config);
        let is_expected = |line: &&Line| {
            line.text() == expected || line.text().ends_with(&format!(".{expected}"))
        };
        let Some(line) = found.iter().find(is_expected) else {
            let found = Vec::from_iter(found.iter().map(Line::text));
            panic!(
                "{} gives {found:?}, not `{expected}`, in:\n{config}",
                self.0
            );
        };

        project.assert_config_changes_nothing(&config);
        Project::new(lines).assert_rule_is_free(self.0);
        Checked {
            rule: self.0,
            lines: lines.to_owned(),
            subject: expected.split_once(':').unwrap().0.to_owned(),
            owner: Some(line.owner()),
            key: line.key(),
        }
    }

    /// For a rule that says why an operation is left out.
    #[track_caller]
    pub fn leaves_out(self, lines: &str, operation: &str, reason: &str) -> Checked {
        let project = Project::new(lines);
        project.assert_rule_is_free(self.0);
        let page = project.run("explain --all");
        assert!(
            page.contains(&format!("  {operation}\n      {reason}")),
            "{page}"
        );
        Checked {
            rule: self.0,
            lines: lines.to_owned(),
            subject: operation.to_owned(),
            owner: None,
            key: String::new(),
        }
    }
}

impl Checked {
    /// With these lines added to the example, the rule has nothing to say about the same subject,
    /// although its resource or attribute is still generated. An operation that was left out is used.
    #[track_caller]
    pub fn near_miss(self, change: &str) -> Self {
        let config = self.explain_with(change);
        match &self.owner {
            Some(owner) => self.assert_passed_over(owner, &config),
            None => assert!(
                config.contains(&format!(": {} ", self.subject)),
                "{} is still left out in:\n{config}",
                self.subject
            ),
        }
        self
    }

    /// As [`Self::near_miss`], for lines that give the resource or attribute another name. `owner`
    /// has its keys, as in `resources.pet.attributes.name`.
    #[track_caller]
    pub fn near_miss_at(self, owner: &str, change: &str) -> Self {
        self.assert_passed_over(owner, &self.explain_with(change));
        self
    }

    /// For a rule that a resource or attribute depends on. With these lines, that is not generated.
    #[track_caller]
    pub fn near_miss_removes(self, change: &str) -> Self {
        let (owner, config) = (self.owner.as_ref().unwrap(), self.explain_with(change));
        let is_gone = explained(&config).iter().all(|line| line.owner() != *owner);
        assert!(is_gone, "{owner} is still in:\n{config}");
        self
    }

    /// Explains the changed example, in which the rule must not decide the subject.
    #[track_caller]
    fn explain_with(&self, change: &str) -> String {
        let config = Project::new(&format!("{}\n{change}", self.lines)).run("explain --as-config");
        let is_decided = |line: &Line| line.keys.join(".").ends_with(&self.subject);
        assert!(
            !given_by(self.rule, &config).iter().any(is_decided),
            "{} still decides {} in:\n{config}",
            self.rule,
            self.subject
        );
        config
    }

    /// Checks that `owner` is generated, and that the rule did not decide the subject's key for it.
    #[track_caller]
    fn assert_passed_over(&self, owner: &str, config: &str) {
        let exists = explained(config).iter().any(|line| line.owner() == owner);
        assert!(exists, "{owner} has vanished from:\n{config}");
        let is_decided = |line: &Line| line.owner() == owner && line.key() == self.key;
        assert!(
            !given_by(self.rule, config).iter().any(is_decided),
            "{} decides `{}` of {owner} in:\n{config}",
            self.rule,
            self.key
        );
    }
}

/// A line of the explained configuration.
struct Line<'a> {
    /// All the keys that lead to it.
    keys: Vec<&'a str>,
    value: &'a str,
    comment: &'a str,
}

impl Line<'_> {
    fn text(&self) -> String {
        format!("{}:{}", self.keys.join("."), self.value)
    }

    /// `provider`, `resources.pet` or `resources.pet.attributes.name`.
    fn owner(&self) -> String {
        self.keys[..self.depth_of_owner()].join(".")
    }

    /// The keys below the owner.
    fn key(&self) -> String {
        self.keys[self.depth_of_owner()..].join(".")
    }

    fn depth_of_owner(&self) -> usize {
        match self.keys[..] {
            ["provider", ..] | [_] => 1,
            [_, _, "attributes", _, ..] => 4,
            _ => 2,
        }
    }
}

fn explained(config: &str) -> Vec<Line<'_>> {
    let (mut keys, mut lines) = (Vec::new(), Vec::new());
    for line in config.lines().filter(|line| !line.is_empty()) {
        let text = line.trim_start();
        keys.truncate((line.len() - text.len()) / 2);
        let text = text.trim_start_matches("# ");
        let (text, comment) = text.split_once("  # ").unwrap_or((text, ""));
        let (key, value) = text.split_once(':').unwrap();
        keys.push(key.trim_matches('"'));
        lines.push(Line {
            keys: keys.clone(),
            value: value.trim_end(),
            comment,
        });
    }
    lines
}

fn given_by<'a>(rule: &str, config: &'a str) -> Vec<Line<'a>> {
    let mut lines = explained(config);
    lines.retain(|line| line.comment.contains(&format!("({rule})")));
    lines
}

pub struct Project(tempfile::TempDir);

impl Project {
    #[track_caller]
    pub fn new(lines: &str) -> Self {
        let (example, project) = (Example::new(lines), Self(tempfile::tempdir().unwrap()));
        fs::write(
            project.0.path().join("openapi.json"),
            example.document.to_string(),
        )
        .unwrap();
        if let Some(published) = example.published {
            project.configure(published);
            project.run("gen");
        }
        project.configure(example.config);
        project
    }

    /// Generates in this process, as a release without `rule` would, after what `earlier` published.
    #[track_caller]
    pub fn build_without(&self, rule: Option<&str>, earlier: Option<&Build>) -> Build {
        let input = Input {
            config: Some(self.0.path().join("tfsmith.yaml")),
            disabled_rule: rule.map(str::to_owned),
            history: earlier.map(Build::next_lock),
            ..Input::default()
        };
        let build = input.build(None);
        build.unwrap_or_else(|problems| panic!("without {rule:?}: {problems:?}"))
    }

    /// Replaces `tfsmith.yaml`.
    #[track_caller]
    pub fn assert_config_changes_nothing(&self, config: &str) {
        let inferred = self.run("spec");
        fs::write(self.0.path().join("tfsmith.yaml"), config).unwrap();
        assert!(
            self.run("spec") == inferred,
            "this changes the provider:\n{config}"
        );
    }

    /// Replaces the document with that of another example.
    pub fn change_api(&self, lines: &str) {
        let document = Example::new(lines).document.to_string();
        fs::write(self.0.path().join("openapi.json"), document).unwrap();
    }

    /// A release may delete this rule, or be the first to have it, and break no published provider.
    #[track_caller]
    pub fn assert_rule_is_free(&self, rule: &str) {
        let with = self.build_without(None, None);
        assert!(
            self.build_without(None, Some(&with)).spec == with.spec,
            "the lock changes the provider"
        );
        let deleted = breaks(&self.build_without(Some(rule), Some(&with)));
        assert!(deleted.is_empty(), "deleting {rule}: {deleted:#?}");
        let without = self.build_without(Some(rule), None);
        let added = breaks(&self.build_without(None, Some(&without)));
        assert!(added.is_empty(), "adding {rule}: {added:#?}");
    }

    /// The provider code specification.
    #[track_caller]
    pub fn spec(&self) -> Json {
        self.run("spec").parse().unwrap()
    }

    /// What `gen` reports.
    #[track_caller]
    pub fn report(&self) -> Json {
        self.run("gen --report report.json");
        fs::read_to_string(self.0.path().join("report.json"))
            .unwrap()
            .parse()
            .unwrap()
    }

    fn configure(&self, mut keys: Map<String, Json>) {
        keys.insert("spec".into(), "openapi.json".into());
        fs::write(
            self.0.path().join("tfsmith.yaml"),
            Json::from(keys).to_string(),
        )
        .unwrap();
    }

    /// The exit status, and all that was printed to standard output or else to standard error.
    pub fn try_run(&self, line: &str) -> (bool, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfsmith"));
        let output = command
            .args(line.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let text = if output.status.success() {
            output.stdout
        } else {
            output.stderr
        };
        (output.status.success(), String::from_utf8(text).unwrap())
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let (is_done, text) = self.try_run(line);
        assert!(is_done, "tfsmith {line}\n{text}");
        text
    }
}

/// What `gen` would want accepted.
pub fn breaks(build: &Build) -> Vec<String> {
    let differences = build.differences(&build.next_lock());
    let breaks = differences
        .iter()
        .filter(|change| build.needs_accepting(change));
    breaks.map(ToString::to_string).collect()
}

/// The item of a list in the specification that has this name.
#[track_caller]
pub fn named<'a>(list: &'a Json, name: &str) -> &'a Json {
    let found = list
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` in {list}"))
}

/// The name and text of each Rust file below a folder of this package.
pub fn sources(folder: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .flatten()
    {
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            found.extend(sources(&name));
        } else if name.ends_with(".rs") {
            found.push((name, fs::read_to_string(entry.path()).unwrap()));
        }
    }
    found
}
