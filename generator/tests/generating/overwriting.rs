//! Output never takes the place of input, and a run that is cut short harms nothing.

use std::fs;

use crate::support::{PETS, Project, assert_says, files};

#[test]
fn an_output_flag_overwrites_no_file_of_the_project() {
    let project = Project::pets("overlays: [fix.yaml]\nhooks: [pet]");
    project.replace(
        "openapi.yaml",
        "age:",
        "tag: { $ref: tag.json }\n        age:",
    );
    project.write("tag.json", r#"{"type": "string"}"#);
    project.write(
        "fix.yaml",
        "overlay: 1.0.0\nactions: [{ target: $.info, update: { version: '2' } }]",
    );
    project.write("v0.yaml", PETS);
    project.write("main.tf", "");
    // Files that are only about to be written count too.
    for path in [
        "out/provider_code_spec.json",
        "out/src/main.rs",
        "tfsmith.lock",
        "out",
    ] {
        project.fails(
            &format!("gen --report {path}"),
            &["--report: would overwrite"],
        );
    }
    project.ok("gen");
    #[cfg(unix)]
    for (link, name) in [
        (std::os::unix::fs::symlink as fn(_, _) -> _, "soft"),
        (fs::hard_link, "hard"),
    ] {
        link(project.path("tag.json"), project.path(name)).unwrap();
        project.fails(&format!("gen --report {name}"), &["would overwrite"]);
    }
    let before = files(&project.path(""));
    for path in [
        "./openapi.yaml",
        "new/../openapi.yaml",
        "tag.json",
        "fix.yaml",
        "v0.yaml",
        "tfsmith.yaml",
        "tfsmith.lock",
        "main.tf",
        "out/Cargo.toml",
        "out/src/hooks/pet.rs",
        "out/docs/index.md",
    ] {
        for command in ["gen --report", "gen --check --report", "spec --out"] {
            project.fails(&format!("{command} {path}"), &["would overwrite"]);
        }
    }
    project.fails("test --junit out/Cargo.toml", &["--junit: would overwrite"]);
    assert_eq!(files(&project.path("")), before);

    project.write("report.json", "an earlier one");
    for line in [
        "gen --report report.json",
        "gen --report out/report.json",
        "spec --out code.json",
    ] {
        project.ok(line);
        project.ok(line);
    }
    assert_says(&project.read("report.json"), &["POST /pets"]);
}

#[test]
fn a_crate_is_not_written_over_the_input() {
    let project = Project::new();
    project.write("provider_code_spec.json", PETS);
    project.fails("gen provider_code_spec.json --out .", &["is in the way"]);
    assert_eq!(project.read("provider_code_spec.json"), PETS);
}

#[cfg(unix)]
mod interruption {
    use std::process::{Child, Command, Stdio};

    use super::*;

    fn rename(project: &Project, collection: &str) {
        let document = PETS.replace("Größe", collection);
        project.write(
            "openapi.yaml",
            document.replace("/pets", &format!("/{collection}")),
        );
    }

    /// Starts a run that waits, with most files staged, until someone reads the pipe that it gives.
    fn stalled(project: &Project) -> (Child, std::path::PathBuf) {
        let pipe = project.path("out/.tfsmith.files.new");
        let late = project.path(".tfsmith.lock.new");
        xtask::run(Command::new("mkfifo").arg(&late)).unwrap();
        let mut command = project.command("gen --accept-breaking");
        let mut child = command
            .stderr(Stdio::null())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while !pipe.exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        (child, late)
    }

    #[test]
    fn after_a_kill_the_next_run_blames_no_one_and_tidies_up() {
        let project = Project::pets("");
        project.ok("gen");
        for collection in ["cats", "dogs"] {
            rename(&project, collection);
            let (mut child, pipe) = stalled(&project);
            child.kill().unwrap();
            child.wait().unwrap();
            fs::remove_file(pipe).unwrap();
            // As if the kill had come a moment later, with these in place already.
            for (folder, name) in [("out/docs", "index.md"), ("out/src/generated", "mod.rs")] {
                let folder = project.path(folder);
                _ = fs::rename(folder.join(format!(".{name}.new")), folder.join(name));
            }
            fs::remove_file(project.path("out/.tfsmith.files.new")).unwrap();
        }
        assert_says(&project.read("out/src/generated/mod.rs"), &["dog"]);
        project.write("openapi.yaml", PETS);
        project.ok("gen");
        let fresh = Project::pets("");
        fresh.ok("gen");
        assert_eq!(files(&project.path("")), files(&fresh.path("")));
    }

    #[test]
    fn a_signal_leaves_a_whole_crate_and_nothing_staged() {
        let project = Project::pets("");
        project.ok("gen");
        rename(&project, "cats");
        let (mut child, pipe) = stalled(&project);
        xtask::run(Command::new("bash").args(["-c", &format!("kill {}", child.id())])).unwrap();
        let lock = fs::read(pipe).unwrap();
        assert!(child.wait().unwrap().success());
        // The pipe went into the lock's place.
        fs::remove_file(project.path("tfsmith.lock")).unwrap();
        project.write("tfsmith.lock", lock);
        project.ok("gen --check");
        let mut names = files(&project.path("")).into_keys();
        assert_eq!(
            names.find(|name| name.ends_with(".new") || name.ends_with("unfinished")),
            None
        );
    }
}
