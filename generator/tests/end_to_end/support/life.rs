//! Takes an example's resources through their whole life, checking through the server's own API.

use serde_json::Value as Json;
use xtask::servers::Server;
use xtask::tools::TERRAFORM;

use super::Run;

/// A JSON pointer into the server's object, and the JSON that it must lead to.
type Holds = (&'static str, &'static str);

/// In paths and ids, `{id}` is the object's id and `{team}` that of `gitea_team.core`.
#[derive(Default)]
pub struct Case {
    pub address: &'static str,
    pub path: &'static str,
    /// Where it is read, if `path` has no GET.
    pub read: Option<&'static str>,
    /// Where it is changed and deleted, if not at `path`.
    pub write: Option<&'static str>,
    pub is_parent: bool,
    pub import_id: &'static str,
    pub created: Holds,
    /// Text of the example, what it becomes, and what the server then holds.
    pub update: Option<(&'static str, &'static str, Holds)>,
    /// Text to take out, and what the server then holds.
    pub removal: Option<(&'static str, Holds)>,
    /// A method and body that change what `update` set.
    pub drift: Option<(&'static str, &'static str)>,
}

pub struct Life {
    pub server: Server,
    pub run: Run,
    pub config: String,
    name: &'static str,
}

impl Life {
    pub fn start(name: &'static str) -> Self {
        let server = xtask::examples::start(name, env!("CARGO_BIN_EXE_tfsmith").as_ref()).unwrap();
        if xtask::examples::FETCHED.contains(&name) {
            super::assert_same_tables(&xtask::root().join(format!("examples/{name}/provider")));
        }
        let example = std::fs::read_to_string(
            xtask::root()
                .join("examples")
                .join(name)
                .join("terraform/main.tf"),
        )
        .unwrap();
        let config = example[example.find("\nprovider ").unwrap()..].to_owned();
        Self {
            run: Self::module(name, &server),
            server,
            config,
            name,
        }
    }

    fn module(name: &str, server: &Server) -> Run {
        let mut run = Run::new(
            TERRAFORM,
            &format!("terraform.local/local/{}", xtask::examples::provider(name)),
        );
        server
            .environment
            .iter()
            .for_each(|(name, value)| run.module.set(name, value));
        run
    }

    pub fn edit(&mut self, old: &str, new: &str) -> &Run {
        assert!(self.config.contains(old), "the example lacks {old}");
        self.config = self.config.replace(old, new);
        self.run.file("main.tf", &self.config);
        &self.run
    }

    fn fill(&self, case: &Case, text: &str) -> String {
        let id = |address| self.run.attributes(address)["id"].to_string();
        text.replace("{id}", &id(case.address))
            .replace("{team}", &id("gitea_team.core"))
    }

    fn held(&self, path: &str) -> Json {
        match self.server.get(path).unwrap() {
            Json::Array(list) => list.first().cloned().unwrap_or_default(),
            object => object,
        }
    }

    #[track_caller]
    fn check(&self, case: &Case, (pointer, expected): Holds) {
        let held = self.held(&self.fill(case, case.read.unwrap_or(case.path)));
        assert_eq!(
            held.pointer(pointer).unwrap_or(&Json::Null).to_string(),
            expected,
            "{} at {pointer}: {held}",
            case.address
        );
    }

    /// `cases` lists parents first. `complete` supplies what a generated configuration cannot hold.
    pub fn live(&mut self, cases: &[Case], complete: impl Fn(String) -> String) {
        self.edit("", "").settle();
        cases.iter().for_each(|case| self.check(case, case.created));

        let updates = || cases.iter().filter_map(|case| Some((case, case.update?)));
        updates().for_each(|(_, (old, new, _))| _ = self.edit(old, new));
        self.run.settle();
        updates().for_each(|(case, (.., holds))| self.check(case, holds));

        let drifts: Vec<_> = cases
            .iter()
            .filter_map(|case| Some((case, case.drift?)))
            .collect();
        for (case, (method, body)) in &drifts {
            self.server
                .change(
                    method,
                    &self.fill(case, case.write.unwrap_or(case.path)),
                    body,
                )
                .unwrap();
        }
        let changes = self.run.changes();
        drifts.iter().for_each(|(case, _)| {
            assert_eq!(changes[case.address][0], "update", "{}", case.address)
        });
        self.run.settle();
        updates().for_each(|(case, (.., holds))| self.check(case, holds));

        let importer = Self::module(self.name, &self.server);
        let blocks = cases.iter().map(|case| {
            format!(
                "import {{\n to = {}\n id = {:?}\n}}\n",
                case.address,
                self.fill(case, case.import_id)
            )
        });
        let blocks: String = blocks.collect();
        // Terraform needs to be told the provider of what it is to generate, and only of that.
        importer.file(
            "main.tf",
            &blocks.replace("import {", &format!("import {{\n provider = {}", self.name)),
        );
        importer
            .module
            .command(&["plan", "-generate-config-out=generated.tf"])
            .output()
            .unwrap();
        importer.file("main.tf", &blocks);
        importer.file("generated.tf", &complete(importer.read("generated.tf")));
        let changes = importer.changes();
        assert!(
            changes
                .values()
                .all(|actions| actions[0] == "update" && actions[1].is_null()),
            "{changes:?}"
        );
        importer.file("generated.tf", &self.config);
        assert!(
            importer
                .changes()
                .values()
                .all(|actions| actions[0] == "update"),
            "with the example's own spellings"
        );

        let removals = || cases.iter().filter_map(|case| Some((case, case.removal?)));
        removals().for_each(|(_, (text, _))| _ = self.edit(text, ""));
        self.run.settle();
        removals().for_each(|(case, (_, holds))| self.check(case, holds));

        // Children alone first, since with its parent a child would go unasked.
        let children = cases
            .iter()
            .filter(|case| !case.is_parent)
            .collect::<Vec<_>>();
        for deleted in [children, cases.iter().collect()] {
            for case in deleted.iter().rev() {
                self.server
                    .change(
                        "DELETE",
                        &self.fill(case, case.write.unwrap_or(case.path)),
                        "",
                    )
                    .unwrap();
            }
            let changes = self.run.changes();
            deleted.iter().for_each(|case| {
                assert_eq!(changes[case.address][0], "create", "{}", case.address)
            });
            self.run.settle();
            updates().for_each(|(case, (.., holds))| self.check(case, holds));
        }

        let paths: Vec<_> = cases
            .iter()
            .map(|case| self.fill(case, case.read.unwrap_or(case.path)))
            .collect();
        self.run.destroy();
        paths
            .iter()
            .for_each(|path| assert_eq!(self.held(path), Json::Null, "{path}"));
    }
}
