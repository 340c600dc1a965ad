//! Packages that hold a prebuilt engine beside the specification, made with no compiler.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::json;
use sha2::{Digest, Sha256};
use tfsmith::serve::STAMP;
use xtask::tools::{Cli, OPENTOFU};

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says, shell};

in_both!(state_opens_in_the_packaged_and_the_compiled_provider);

const ADDRESS: &str = "terraform.local/local/lab";
const WIDGET: &str = r#"resource "lab_widget" "w" {; name = "a"; }"#;
/// With it, a script can run no program but tfsmith.
const NO_RUST: &str = "PATH=$(dirname $(command -v tfsmith)); unset RUSTC CARGO;";

/// Generates the `lab` provider, without its hooks.
fn generate(folder: &Path) {
    let snapshot = xtask::root().join("tests/snapshots/lab");
    let config = fs::read_to_string(snapshot.join("tfsmith.yaml")).unwrap();
    let mut config: serde_json::Value = serde_yaml::from_str(&config).unwrap();
    (config.as_object_mut().unwrap())
        .retain(|key, _| !["hooks", "runtime", "workspace_member"].contains(&&**key));
    config["spec"] = json!(snapshot.join("openapi.yaml"));
    config["workflows"] = json!({ "install": "echo private-words" });
    fs::write(folder.join("tfsmith.yaml"), config.to_string()).unwrap();
    shell(folder, "tfsmith gen", true);
}

/// The package for this platform, with its project gone. It is made once, since zipping is slow.
fn packaged() -> &'static PathBuf {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let project = tempfile::tempdir().unwrap();
        let dist = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("packaged-engine");
        _ = fs::remove_dir_all(&dist);
        generate(project.path());
        let platform = crate::distribution::own_platform();
        let script = format!(
            "{NO_RUST} tfsmith package --version 1.0.0+a --target {platform} --out {dist:?}"
        );
        let said = shell(project.path(), &script, true);
        assert_says(
            &said,
            &["with no compiler", "tfsmith-engine", "oci/lab:1.0.0_a"],
        );
        dist
    })
}

/// A module that has installed the package with the given method of `provider_installation`.
fn installed(mut run: Run, method: &str, mock: &Mock) -> Run {
    run.module.set("LAB_ENDPOINT", &mock.url);
    run.file(
        "cli.tfrc",
        &format!("provider_installation {{\n{method}\n}}\n"),
    );
    let lock = fs::read_to_string(packaged().join(".terraform.lock.hcl")).unwrap();
    run.file(".terraform.lock.hcl", &lock);
    run.write(WIDGET).run("init -lockfile=readonly", 0);
    run
}

fn state_opens_in_the_packaged_and_the_compiled_provider(cli: Cli) {
    let mock = Mock::start();
    let mirror = format!(
        "filesystem_mirror {{\n path = {:?}\n}}",
        packaged().join("mirror")
    );
    let engine = installed(Run::new(cli, ADDRESS), &mirror, &mock);
    let unpacked = "cat .terraform/providers/*/*/*/*/*/provider_code_spec.json";
    assert!(!shell(&engine.module.folder, unpacked, true).contains("private-words"));
    let compiled = Run::lab_in(cli, &mock);
    for (writer, reader, name) in [
        (&engine, &compiled, "first"),
        (&compiled, &engine, "second"),
    ] {
        let config = WIDGET.replace(r#""a""#, &format!("{name:?}"));
        writer.write(&config).apply();
        reader.file("terraform.tfstate", &writer.read("terraform.tfstate"));
        reader.write(&config).assert_settled();
    }
    assert_eq!(mock.object("/widgets/1")["name"], "second");
}

#[test]
fn opentofu_installs_the_oci_layout_from_a_registry() {
    let (registry, mock) = (xtask::servers::oci_registry().unwrap(), Mock::start());
    let mut run = Run::new(OPENTOFU, ADDRESS);
    let mut script = String::new();
    for (name, value) in &registry.environment {
        script += &format!("export {name}={value:?}\n");
        run.module.set(name, value);
    }
    // Neither program is to look at the user's own credentials.
    let home = run.module.folder.display().to_string();
    run.module.set("HOME", &home);
    let repository = format!("{}/root/lab", registry.url.trim_start_matches("https://"));
    script += &format!(
        "HOME={home:?} {:?} cp --from-oci-layout oci/lab:1.0.0_a {repository}:1.0.0_a --to-username root --to-password $GITEA_TOKEN",
        xtask::conda::programs(&["oras=1.2.3"])
            .unwrap()
            .join("oras")
    );
    shell(packaged(), &script, true);
    let mirror = format!(
        "oci_mirror {{\n repository_template = {repository:?}\n include = [{ADDRESS:?}]\n}}"
    );
    installed(run, &mirror, &mock).settle();
    assert_eq!(mock.object("/widgets/1")["name"], "a");
}

#[test]
fn another_platforms_engine_is_checked_and_cached() {
    let (folder, mock) = (tempfile::tempdir().unwrap(), Mock::start());
    generate(folder.path());
    let publish = |engine: String, listed: &str| {
        let digest = Sha256::digest(listed);
        let sums = format!("{digest:x}  tfsmith-engine-freebsd_arm\n");
        mock.script(move |request, _| match &*request.line {
            "GET /v/SHA256SUMS" => Some(Reply::new(200, &sums)),
            "GET /v/tfsmith-engine-freebsd_arm" => Some(Reply::new(200, &engine)),
            _ => Some(Reply::new(404, "")),
        });
    };
    let package = |flags: &str, succeeds| {
        let script = format!("{NO_RUST} XDG_CACHE_HOME=$PWD/cache tfsmith package {flags}");
        shell(folder.path(), &script, succeeds)
    };
    let flags = format!("--engines {}/v --target freebsd_arm", mock.url);
    let (current, old) = (format!("#! {STAMP}"), "#! tfsmith engine, version 0.0.1");

    publish(format!("{current} and more"), &current);
    assert_says(&package(&flags, false), &["does not have the digest"]);
    publish(old.into(), old);
    assert_says(&package(&flags, false), &["is another version"]);
    publish(current.clone(), &current);
    let said = package(&format!("{flags} --target openbsd_arm"), false);
    assert_says(
        &said,
        &[
            "Rust is not installed",
            "does not list tfsmith-engine-openbsd_arm",
        ],
    );
    assert!(!folder.path().join("dist").exists());

    publish(current.clone(), &current);
    package(&flags, true);
    assert!(mock.requests("").is_empty());
    // A damaged copy is downloaded again, and gives the same package.
    shell(
        folder.path(),
        "echo >> $(echo cache/tfsmith/engines/*/*_arm)",
        true,
    );
    package(&flags, true);
    assert_eq!(mock.requests("").len(), 2);

    let script = "mkdir engines; cp cache/tfsmith/engines/*/*_arm engines; cd engines; sha256sum * > SHA256SUMS";
    shell(folder.path(), script, true);
    package(
        "--engines engines --target freebsd_arm --version 0.2.0",
        true,
    );
    let index = fs::read_to_string(folder.path().join("dist/oci/lab/index.json")).unwrap();
    assert_says(&index, &[r#""0.1.0""#, r#""0.2.0""#]);

    let said = package(
        "--binary freebsd_arm=engines/tfsmith-engine-freebsd_arm",
        false,
    );
    assert_says(&said, &["without its specification"]);
    let script = r#"sed -i.old 's/^{/{"hooks":["widget"],/' tfsmith.yaml; tfsmith gen"#;
    shell(folder.path(), script, true);
    assert_says(&package("", false), &["Rust is not installed", "hooks"]);
}
