//! `tfsmith package` and `tfsmith lock`, with no `dev_overrides`.

use std::fs;
use std::path::PathBuf;
use std::sync::OnceLock;

use xtask::pki::Authority;
use xtask::tools::{Cli, TERRAFORM};

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says, build, shell, tls};

in_both!(
    each_channel_installs_the_newest_allowed_version,
    tampering_is_refused,
    an_address_with_no_host_installs_as_package_says,
    lock_cures_a_lock_file_made_on_another_platform
);

const ADDRESS: &str = "tools.invalid/acme/lab";
const LOCK: &str = ".terraform.lock.hcl";

pub fn own_platform() -> String {
    format!(
        "{}_{}",
        std::env::consts::OS.replace("macos", "darwin"),
        std::env::consts::ARCH
            .replace("x86_64", "amd64")
            .replace("aarch64", "arm64")
    )
}

/// Three signed versions. A script stands in for the debug binary, which is slow to zip.
fn packaged() -> &'static PathBuf {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        build("tests/snapshots");
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("packaged");
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        let script = format!(
            "export PATH={}:$PATH GNUPGHOME=$(mktemp -d) TFSMITH_GPG_PASSPHRASE=words; trap 'gpgconf --kill all; rm -rf $GNUPGHOME' EXIT
            gpg --batch --pinentry-mode loopback --passphrase words --quick-generate-key releases@example.invalid rsa2048 sign; gpgconf --kill all
            for v in 1.0.0 2.0.0 1.1.0; do
              printf '#!/bin/sh\\n# %s\\nexec {}/debug/terraform-provider-lab\\n' $v > own; echo MZ $v > other; echo '#!' $v > script
              tfsmith package --address {ADDRESS} --version $v --key releases@example.invalid --binary {}=own --binary freebsd_arm=script --binary windows_amd64=other
            done",
            xtask::conda::programs(&["gnupg"]).unwrap().display(),
            xtask::providers_target().display(),
            own_platform()
        );
        shell(&folder, &script, true);
        folder.join("dist")
    })
}

/// Serves the packages over HTTPS, with `change` applied to each file.
fn serve(run: &mut Run, change: fn(&str, &mut Vec<u8>)) -> String {
    let authority = Authority::new().unwrap();
    let (mock, root) = (
        Mock::listen(Some(tls::server(&authority, false))),
        packaged(),
    );
    mock.script(move |request, _| {
        let path = request.line.strip_prefix("GET /")?;
        let Ok(mut bytes) = fs::read(root.join(path)) else {
            return Some(Reply::new(404, ""));
        };
        change(path, &mut bytes);
        Some(Reply::bytes(bytes).header("Content-Type", "application/json"))
    });
    run.file("ca.pem", &authority.certificate().pem());
    run.module.set(
        "SSL_CERT_FILE",
        &run.module.folder.join("ca.pem").to_string_lossy(),
    );
    mock.url.replace("http", "https")
}

fn module(cli: Cli, installation: &str) -> Run {
    let run = Run::new(cli, ADDRESS);
    run.file(
        "versions.tf",
        &run.read("versions.tf")
            .replace("\" }", "\", version = \"~> 1.0\" }"),
    );
    run.file("cli.tfrc", installation);
    run.write(r#"resource "lab_scratch" "s" {}"#);
    run
}

fn from_disk() -> String {
    format!(
        "provider_installation {{\n filesystem_mirror {{\n path = {:?}\n }}\n}}\n",
        packaged().join("mirror")
    )
}

fn from_registry(run: &mut Run, change: fn(&str, &mut Vec<u8>)) {
    let url = serve(run, change);
    run.file("cli.tfrc", &format!("host \"tools.invalid\" {{\n services = {{ \"providers.v1\" = \"{url}/registry/v1/providers/\" }}\n}}"));
}

fn from_network(run: &mut Run, change: fn(&str, &mut Vec<u8>)) {
    let url = serve(run, change);
    run.file(
        "cli.tfrc",
        &format!("provider_installation {{\n network_mirror {{\n url = \"{url}/mirror/\"\n }}\n}}"),
    );
}

fn hashes(lock: &str) -> Vec<&str> {
    lock.lines()
        .filter(|line| line.contains("\"h1:") || line.contains("\"zh:"))
        .collect()
}

fn lock(run: &Run, flags: &str, succeeds: bool) -> String {
    shell(
        &run.module.folder,
        &format!("tfsmith lock --from {} {flags}", packaged().display()),
        succeeds,
    )
}

fn each_channel_installs_the_newest_allowed_version(cli: Cli) {
    let ours = fs::read_to_string(packaged().join(LOCK)).unwrap();
    let mut run = module(cli, &from_disk());
    for choose in [|_: &mut Run, _| {}, from_network, from_registry] {
        choose(&mut run, |_, _| {});
        for is_locked in [false, true] {
            shell(
                &run.module.folder,
                &format!("rm -rf .terraform {LOCK} terraform.tfstate"),
                true,
            );
            is_locked.then(|| run.file(LOCK, &ours));
            assert_says(&run.run("init", 0), &["lab v1.1.0"]);
        }
        assert_eq!(run.read(LOCK), ours);
        assert_says(&run.apply(), &["1 added"]);
    }
    run.run("providers mirror -platform=windows_amd64 copy", 0);
    assert!(
        run.module
            .folder
            .join("copy")
            .join(ADDRESS)
            .join("terraform-provider-lab_1.1.0_windows_amd64.zip")
            .exists()
    );
    run.file(LOCK, "");
    run.run(
        &format!(
            "providers lock -platform={} -platform=freebsd_arm -platform=windows_amd64",
            own_platform()
        ),
        0,
    );
    assert_eq!(hashes(&run.read(LOCK)), hashes(&ours));
}

fn an_address_with_no_host_installs_as_package_says(cli: Cli) {
    let (folder, run) = (tempfile::tempdir().unwrap(), Run::new(cli, "acme/lab"));
    let script = format!(
        "git init -q; echo '#!' > own; tfsmith package --address acme/lab --version 3.0.0 --binary {}=own
        test \"$(git status --porcelain)\" = '?? own'",
        own_platform()
    );
    let said = shell(folder.path(), &script, true);
    let settings = said.find("  provider_installation").unwrap()..said.find("Then, ").unwrap();
    run.file("cli.tfrc", &said[settings]);
    let versions = "<4, != 3.1, ~>3, ~> 3.0.0, <= 3, =3, 3.0.0, >=3, > 2.10, > 2.9.1-rc1";
    let required = format!("\", version = \"{versions}\" }}");
    run.file(
        "versions.tf",
        &run.read("versions.tf").replace("\" }", &required),
    );

    let mut commands = said.lines().filter(|line| line.contains("tfsmith lock"));
    let command = commands.nth((cli.program == "tofu").into()).unwrap();
    shell(&run.module.folder, command, true);
    let ours = run.read(LOCK);
    run.run("init -lockfile=readonly", 0);
    run.file(LOCK, "");
    run.run("init", 0);
    let (theirs, head) = (run.read(LOCK), |text: &str| {
        text[text.find("provider \"").unwrap()..text.find("hashes = ").unwrap()].to_owned()
    });
    assert_eq!(head(&ours), head(&theirs));

    let own = if cli.program == "tofu" {
        "dist/opentofu"
    } else {
        "dist"
    };
    run.file(
        LOCK,
        &fs::read_to_string(folder.path().join(own).join(LOCK)).unwrap(),
    );
    run.run("init -lockfile=readonly", 0);
}

fn tampering_is_refused(cli: Cli) {
    fn swap_zip(path: &str, bytes: &mut Vec<u8>) {
        if path.ends_with(".zip") {
            *bytes = fs::read(packaged().join(path.replace("1.1.0", "1.0.0"))).unwrap();
        }
    }
    let mut run = module(cli, "");
    for choose in [from_network, from_registry] {
        choose(&mut run, swap_zip);
        assert_says(&run.run("init", 1), &["checksum"]);
    }
    from_registry(&mut run, |path, bytes| {
        if path.ends_with(".sig") {
            *bytes.last_mut().unwrap() ^= 1
        }
    });
    assert_says(&run.run("init", 1), &["signature"]);
}

fn lock_cures_a_lock_file_made_on_another_platform(cli: Cli) {
    // From a mirror.
    let run = module(cli, &from_disk());
    run.run(
        &format!(
            "providers lock -fs-mirror={} -platform=freebsd_arm",
            packaged().join("mirror").display()
        ),
        0,
    );
    assert_says(&run.run("init", 1), &["match any of the checksums"]);
    assert_says(
        &lock(&run, "--check", false),
        &["freebsd_arm already there", "windows_amd64 missing"],
    );
    assert_says(
        &lock(&run, "", true),
        &[&format!("{} added", own_platform())],
    );
    let cured = run.read(LOCK);
    run.run("init -lockfile=readonly", 0);
    run.apply();
    lock(&run, "--check", true);
    assert_eq!(run.read(LOCK), cured);

    // From a registry, where a warm cache leaves only this platform's checksum.
    let mut run = module(cli, "");
    from_registry(&mut run, |_, _| {});
    let cache = tempfile::tempdir().unwrap();
    run.module
        .set("TF_PLUGIN_CACHE_DIR", &cache.path().to_string_lossy());
    run.module
        .set("TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE", "1");
    run.run("init", 0);
    shell(
        &run.module.folder,
        &format!("rm -r .terraform {LOCK}"),
        true,
    );
    run.run("init", 0);
    let lone = run.read(LOCK);
    let [own] = hashes(&lone)[..] else {
        panic!("{lone}")
    };
    // The same file as it would have come from a colleague.
    let theirs = hashes(&cured)
        .into_iter()
        .find(|hash| hash.contains("h1:") && *hash != own)
        .unwrap();
    run.file(LOCK, &lone.replace(own, theirs));
    run.module
        .set("TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE", "0");
    shell(&run.module.folder, "rm -r .terraform", true);
    assert_says(&run.run("init", 1), &["match any of the checksums"]);
    lock(&run, "", true);
    let cured = run.read(LOCK);
    assert!(!run.run("init -lockfile=readonly", 0).contains("Warning"));
    run.apply();
    assert_eq!(run.read(LOCK), cured);
}

#[test]
fn lock_honours_what_is_there_and_leaves_the_rest() {
    let run = module(TERRAFORM, &from_disk());
    let others = "# Mine.\r\nprovider \"a.invalid/b/c\" {\r\n  version=\"1.0.0\" # odd\r\n}\r\n";
    let with = |version: &str, hash: &str| {
        format!(
            "{others}\r\nprovider \"{ADDRESS}\" {{\r\n  version = \"{version}\"\r\n  hashes = [{hash}]\r\n}}\r\n"
        )
    };
    run.file(LOCK, &with("1.0.0", ""));
    assert_says(
        &lock(&run, "", true),
        &["a.invalid/b/c is not in the mirror", "lab 1.0.0"],
    );
    assert!(
        run.read(LOCK).starts_with(others)
            && run.read(LOCK).lines().count() == run.read(LOCK).matches("\r\n").count()
    );
    assert_says(&lock(&run, "--upgrade", true), &["lab 1.1.0"]);

    for (text, expected) in [
        (with("2.0.0", ""), "which `~> 1.0` does not allow"),
        (
            with("1.0.0", "\"h1:AAAA\""),
            "match none of the mirror's packages",
        ),
    ] {
        run.file(LOCK, &text);
        assert_says(&lock(&run, "", false), &[expected]);
        assert_eq!(run.read(LOCK), text);
    }

    // A module that it calls narrows the choice.
    let child = format!(
        r#"{{"terraform": {{"required_providers": {{"lab": {{"source": "{ADDRESS}", "version": "< 1.1"}}}}}}}}"#
    );
    shell(
        &run.module.folder,
        &format!("rm {LOCK}; mkdir child; echo '{child}' > child/main.tf.json"),
        true,
    );
    run.write(r#"module "m" { source = "./child" }"#);
    assert_says(&lock(&run, "", true), &["lab 1.0.0"]);
    run.run("init -lockfile=readonly", 0);
}

#[test]
fn packaging_is_reproducible_and_never_changes_a_version() {
    let folder = tempfile::tempdir().unwrap();
    let package =
        "tfsmith package --address a.invalid/b/c --version 1.0.0 --binary linux_amd64=binary";
    let script = format!(
        "echo '#!1' > binary; {package} --out first; touch -t 200101010000 binary; {package}; {package}; diff -r -x .gitignore first dist"
    );
    assert_says(
        &shell(folder.path(), &script, true),
        &["nothing is signed", "filesystem_mirror"],
    );
    assert_says(
        &shell(
            folder.path(),
            &format!("echo '#!2' > binary; {package}"),
            false,
        ),
        &["already has version 1.0.0, and linux_amd64 would change"],
    );
    shell(folder.path(), "diff -r -x .gitignore first dist", true);

    let script = format!(
        "tfsmith package --crate {}/examples/hashicups/provider --target freebsd_386",
        xtask::root().display()
    );
    assert_says(
        &shell(folder.path(), &script, false),
        &[
            "freebsd_386: cannot be built here",
            "rustup target add i686-unknown-freebsd",
        ],
    );
}
