//! Runs a project's workflows as GitHub would, with stand-ins for what needs GitHub or takes minutes.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::support::{assert_says, shell};

/// Installing is tested by `install-check`, and building for other platforms by `cross-check`.
const STAND_INS: [(&str, &str); 4] = [
    (
        "gh",
        r#"echo "gh $*" >&2; if [ "$1 $2" = "pr list" ]; then echo "${OPEN:-}"; fi
        for word; do case $word in */body.md) cat "$word";; dist/*) test -f "$word";; esac; done"#,
    ),
    (
        "cargo",
        r#"case "$*" in
        install*) echo "cargo $*";;
        *--release*)
            program=$(mktemp "$STAND_INS/program.XXX")
            if [[ $* == *windows* ]]; then echo MZ; else
                printf '#!/bin/sh\nexec %s\n' "$CARGO_TARGET_DIR/debug/terraform-provider-shop"
            fi > "$program"
            printf '{"target": {"name": "terraform-provider-shop"}, "executable": "%s"}' "$program";;
        *) exec "$REAL_CARGO" "$@";;
        esac"#,
    ),
    // Only the release workflow installs the toolchains of other platforms.
    ("cross/rustc", "echo /"),
    ("cross/cargo-zigbuild", ""),
];

pub struct Runner(tempfile::TempDir);

impl Runner {
    pub fn new() -> Self {
        let runner = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(runner.path("bin/cross")).unwrap();
        for (name, script) in STAND_INS {
            fs::write(
                runner.path("bin").join(name),
                format!("#!/bin/bash -e\n{script}\n"),
            )
            .unwrap();
        }
        shell(runner.0.path(), "chmod -R +x bin", true);
        runner
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// What to put before a script, so that it uses the stand-ins.
    pub fn preamble(&self) -> String {
        format!(
            "export STAND_INS={:?} REAL_CARGO=$(command -v cargo) RUNNER_TEMP={:?}
            export PATH=$STAND_INS:$PATH CARGO=$STAND_INS/cargo GIT_CONFIG_GLOBAL=$RUNNER_TEMP/git
            git config --global user.name Author; git config --global user.email author@example.com\n",
            self.path("bin"),
            self.0.path()
        )
    }

    /// Runs the steps of a workflow in a new clone of `project`, and gives all that they printed.
    /// `context` is a script that sets each `${{ a.b }}` as `$a_b`.
    pub fn run(&self, project: &Path, workflow: &str, context: &str) -> String {
        shell(
            self.0.path(),
            &format!("rm -rf clone; git clone -q {project:?} clone"),
            true,
        );
        let text = fs::read_to_string(self.path("clone/.github/workflows").join(workflow));
        let tree: Json = serde_yaml::from_str(&text.unwrap()).unwrap();
        let jobs = tree["jobs"].as_object().unwrap().values();
        let mut script = format!(
            "{}export CI=true; github_token=t\n{context}\n",
            self.preamble()
        );
        for step in jobs.flat_map(|job| job["steps"].as_array().unwrap()) {
            let Some(commands) = step["run"].as_str() else {
                continue;
            };
            if step["name"] == "Install the toolchains" {
                script += "PATH=$STAND_INS/cross:$PATH; unset RUSTC\n";
                continue;
            }
            script += &format!(
                "(cd {:?}\n",
                step["working-directory"].as_str().unwrap_or(".")
            );
            for (name, value) in step["env"].as_object().into_iter().flatten() {
                let value = value.as_str().unwrap();
                script += &match value.strip_prefix("${{ ") {
                    Some(rest) => format!(
                        "export {name}=\"${}\"\n",
                        rest.replace(" }}", "").replace('.', "_")
                    ),
                    None => format!("export {name}={value:?}\n"),
                };
            }
            script += &format!("{commands}\n)\n");
        }
        shell(&self.path("clone"), &script, true)
    }
}

pub fn lint(project: &Path) {
    let programs = xtask::conda::programs(&["actionlint", "shellcheck"]).unwrap();
    let script = format!(
        "PATH={programs:?}:$PATH; actionlint .github/workflows/*
        for script in .github/*.sh; do test ! -e $script || shellcheck --shell bash $script; done"
    );
    shell(project, &script, true);
}

pub fn assert_all_pass(runner: &Runner, project: &Path) {
    lint(project);
    let said = runner.run(project, "test.yml", "");
    assert_says(
        &said,
        &[
            "cargo install --locked --git",
            "is up to date",
            "the_schema_is_the_committed_one ... ok",
        ],
    );
    shell(
        &runner.path("clone"),
        "git status --porcelain; test -z \"$(git status --porcelain)\"",
        true,
    );

    let release = fs::read_to_string(project.join(".github/workflows/release.yml")).unwrap();
    let release: Json = serde_yaml::from_str(&release).unwrap();
    for job in release["jobs"]
        .as_object()
        .unwrap()
        .values()
        .map(Json::to_string)
    {
        let builds = job.contains("pip") || job.contains("--target");
        assert_ne!(builds, job.contains("secrets."), "{job}");
    }
    let signer = format!(
        "export PATH={:?}:$PATH GNUPGHOME=$(mktemp -d) GITHUB_REF_NAME=v1.2.3
        trap 'gpgconf --kill all; rm -rf $GNUPGHOME' EXIT
        secrets_GPG_PASSPHRASE=; gpg --batch --passphrase '' --quick-generate-key a@example.invalid ed25519 sign
        secrets_GPG_PRIVATE_KEY=$(gpg --armor --export-secret-keys); gpgconf --kill all; rm -rf $GNUPGHOME/*",
        xtask::conda::programs(&["gnupg"]).unwrap()
    );
    let said = runner.run(project, "release.yml", &signer);
    assert_says(
        &said,
        &[
            "gh release create v1.2.3",
            "1.2.3_SHA256SUMS.sig",
            "1.2.3_windows_amd64.zip",
        ],
    );

    let (document, published) = (
        fs::read_to_string(project.join("openapi.yaml")).unwrap(),
        runner.path("api.yaml"),
    );
    let update = |document: &str, open: &str| {
        fs::write(&published, document).unwrap();
        let context = format!("vars_OPENAPI_URL=file://{published:?}; export OPEN={open}");
        runner.run(project, "update.yml", &context)
    };
    assert!(!update(&document, "").contains("gh "));
    let renamed = document.replace("teaser:", "tagline:");
    let expected = [
        "gh pr create --head tfsmith/update --title BREAKING:",
        "seems to have renamed it to `tagline`",
        "gh workflow run",
    ];
    assert_says(&update(&renamed, ""), &expected);
    assert!(!update(&renamed, "7").contains("gh pr edit"));
    assert_says(
        &update(&format!("{document}\n"), "7"),
        &["gh pr edit 7 --title Regenerate"],
    );
    let fix =
        "git branch -f tfsmith/update $(git commit-tree -m Fix -p tfsmith/update HEAD^{tree})";
    shell(project, &(runner.preamble() + fix), true);
    assert_says(
        &update(&renamed, "7"),
        &["Pull request 7 has other commits"],
    );
}

#[test]
fn those_of_a_crate_by_itself_and_of_tfsmith_pass_actionlint() {
    let folder = tempfile::tempdir().unwrap();
    let document = xtask::root().join("examples/hashicups/openapi.json");
    let script = format!(
        "tfsmith new hand --out hand; tfsmith gen {document:?} --out made
        cd made; tfsmith gen provider_code_spec.json --out . --check"
    );
    shell(folder.path(), &script, true);
    for project in [
        &folder.path().join("hand"),
        &folder.path().join("made"),
        xtask::root(),
    ] {
        lint(project);
    }
}
