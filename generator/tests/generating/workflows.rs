//! Where the workflows go, and whose they are. Their steps are run end to end.

#[path = "../../build/origin.rs"]
mod origin;

use std::fs;

use crate::support::{Project, assert_says, files};

const TEST: &str = ".github/workflows/test.yml";
const RELEASE: &str = ".github/workflows/release.yml";
const INSTALLER: &str = ".github/install-tfsmith.sh";

/// FNV-1a, as in a ledger or a mark.
fn digest(text: &str) -> String {
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |state, byte| {
        (state ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

fn workflows(project: &Project) -> Vec<String> {
    let names = files(&project.path("")).into_keys();
    names.filter(|name| name.contains(".github/")).collect()
}

#[test]
fn they_lie_beside_the_configuration_until_they_are_edited_or_skipped() {
    let project = Project::pets("");
    assert_says(&project.ok("gen"), &["3 new workflows", "workflows.skip"]);
    assert_eq!(
        workflows(&project),
        [INSTALLER, RELEASE, TEST, ".github/workflows/update.yml"]
    );
    project.replace(RELEASE, "ubuntu-latest", "ours");
    project.write(TEST, project.read(TEST).replace('\n', "\r\n"));
    project.ok("gen --check");

    // They outlive the crate, and another crate from this folder does not take them.
    fs::remove_dir_all(project.path("out")).unwrap();
    project.write("tfsmith.yaml", "name: pets\nspec: openapi.yaml\nout: a b/c");
    project.ok("gen");
    project.ok("gen --out other");
    assert_says(&project.read(TEST), &["working-directory: \"a b/c\""]);
    assert_says(
        &project.read(&format!("other/{TEST}")),
        &["provider_code_spec.json"],
    );
    fs::remove_dir_all(project.path("other")).unwrap();

    project.configure("workflows: { skip: [test, release, update] }");
    project.ok("gen");
    assert_eq!(workflows(&project), [RELEASE]);
    assert_says(&project.read(RELEASE), &["ours"]);
}

#[test]
fn those_of_release_0_1_0_are_replaced_unless_they_are_the_users() {
    for (out, is_repository) in [("out", false), ("out", true), (".", false)] {
        let project = Project::pets("");
        let config = format!("name: pets\nspec: openapi.yaml\nout: {out}\n");
        project.write(
            "tfsmith.yaml",
            format!("{config}workflows: {{ skip: [test, release, update] }}"),
        );
        project.ok("gen");
        project.write("tfsmith.yaml", config);
        let inner = |name: &str| format!("{out}/{name}");
        let listed = format!("{0}  {TEST}\n{0}  {RELEASE}\n", digest("old"));
        project.write(
            &inner("tfsmith.files"),
            project.read(&inner("tfsmith.files")) + &listed,
        );
        project.write(&inner(TEST), "old");
        project.write(&inner(RELEASE), "edited");
        project.write(".github/workflows/update.yml", "mine");
        if is_repository {
            project.write("out/.git", "");
        }

        project.ok("gen");
        project.ok("gen --check");
        assert_eq!(project.read(&inner(RELEASE)), "edited");
        assert_eq!(project.read(".github/workflows/update.yml"), "mine");
        let exists =
            [TEST, "out/.github/workflows/test.yml"].map(|name| project.path(name).exists());
        assert_eq!(exists, [!is_repository, is_repository], "{out}");
        let kept = if is_repository {
            inner(TEST)
        } else {
            TEST.into()
        };
        assert_says(&project.read(&kept), &[INSTALLER]);
    }
}

#[test]
fn the_installer_changes_with_the_crate_or_as_configured() {
    let project = Project::pets("");
    project.ok("gen");
    let own = project.read(INSTALLER);
    let (mark, rest) = own.split_once('\n').unwrap();
    let theirs = format!("{}\ninstall from elsewhere\n", rest.lines().next().unwrap());
    let mark = mark.replace(&digest(rest), &digest(&theirs));
    project.write(INSTALLER, format!("{mark}\n{theirs}"));
    project.ok("gen --check");
    project.replace("openapi.yaml", "Größe", "Size");
    project.ok("gen");
    assert_eq!(project.read(INSTALLER), own);

    project.configure("workflows: { install: \"fetch 'it'\\nplace it\" }");
    project.fails("gen --check", &["install-tfsmith.sh: is out of date"]);
    project.ok("gen");
    assert!(
        project
            .read(INSTALLER)
            .ends_with("\nfetch 'it'\nplace it\n")
    );
}

#[test]
fn an_origin_has_no_credentials_and_needs_no_key() {
    for (remote, url) in [
        (
            "https://me:p@ss@git.example.com/a/b.git",
            "https://git.example.com/a/b.git",
        ),
        (
            "git@git.example.com:a/b.git",
            "https://git.example.com/a/b.git",
        ),
        (
            "ssh://git@git.example.com:2222/a/b",
            "https://git.example.com/a/b",
        ),
        (
            "http://git.example.com:3000/a@b",
            "http://git.example.com:3000/a@b",
        ),
        ("/srv/a:b", "file:///srv/a:b"),
        (r"C:\src\b", "file:///C:/src/b"),
    ] {
        assert_eq!(origin::for_others(remote), url);
    }
}

#[test]
fn the_origin_is_a_clones_remote_or_what_cargo_fetched() {
    let project = Project::new();
    let (inner, url) = ("git/checkouts/b-12/345", "https://git.example.com/a/b");
    project.write(&format!("{inner}/generator/build.rs"), "");
    let root = project.path(inner);
    assert_eq!(origin::of(&root), None);
    let git = |line: &str| origin::git(&root, &Vec::from_iter(line.split(' '))).unwrap();
    git("init");
    git("-c user.name=a -c user.email=a@example.com commit --allow-empty --no-gpg-sign -m first");
    git("remote add origin git@git.example.com:c/d");
    let found = origin::of(&root).unwrap();
    assert_eq!(
        [found.url, found.commit],
        ["https://git.example.com/c/d".into(), git("rev-parse HEAD")]
    );

    project.write(&format!("{inner}/.cargo-ok"), "");
    for fetched in [
        format!("345\t\t{url}\n"),
        format!("345\t\tbranch 'main' of {url}\n"),
    ] {
        project.write("git/db/b-12/FETCH_HEAD", fetched);
        assert_eq!(origin::of(&root).unwrap().url, url);
    }
}
