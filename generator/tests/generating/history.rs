//! No command loses what was published, or lets state go without its upgrade.

use std::fs;

use crate::support::{PETS, Project, assert_says, files};

const REMOVED: &[&str] = &["`age` is removed"];

fn unconfigured(line: &str) -> Project {
    let project = Project::new();
    project.write("openapi.yaml", PETS);
    project.ok(line);
    project
}

fn remove_age(project: &Project) {
    project.replace("openapi.yaml", "age:", "years:");
}

#[test]
fn init_takes_over_the_crate_that_gen_made() {
    for (flags, init, folder) in [
        ("", "", "terraform-provider-pets"),
        (" --out mine", "", "mine"),
        (" --name zoo", "", "terraform-provider-zoo"),
        (" --name zoo --out mine", " --name zoo", "mine"),
    ] {
        let project = unconfigured(&format!("gen openapi.yaml{flags}"));
        let lock = project.read(&format!("{folder}/tfsmith.lock"));
        project.ok(&format!("init openapi.yaml{init}"));
        assert_says(
            &project.read("tfsmith.yaml"),
            &[&format!("out: {folder}\n")],
        );
        remove_age(&project);
        project.fails("gen", REMOVED);
        project.write("openapi.yaml", PETS);
        project.ok("gen");
        assert_eq!(project.read("tfsmith.lock"), lock);
        assert!(!project.path(folder).join("tfsmith.lock").exists());
    }
}

#[test]
fn a_crate_whose_lock_is_out_of_reach_still_knows_its_history() {
    let project = Project::pets("");
    project.ok("gen");
    remove_age(&project);
    project.ok("gen --accept-breaking");
    let lock = project.read("tfsmith.lock");
    fs::remove_file(project.path("tfsmith.yaml")).unwrap();
    project.ok("gen openapi.yaml --out out");
    assert_eq!(project.read("out/tfsmith.lock"), lock);
}

#[test]
fn another_provider_takes_neither_the_lock_nor_the_crate() {
    let project = Project::pets("");
    project.ok("gen");
    let before = files(&project.path(""));
    project.fails(
        "gen --name zoo --accept-breaking",
        &["holds the provider `pets`"],
    );
    assert_eq!(files(&project.path("")), before);

    project.ok("gen --name zoo --out zoo");
    assert_eq!(project.read("tfsmith.lock"), before["tfsmith.lock"]);
    remove_age(&project);
    project.fails("gen --name zoo --out zoo", REMOVED);

    let project = unconfigured("gen openapi.yaml --out out");
    project.fails("gen openapi.yaml --out out --name zoo", &["tfsmith.lock"]);
}

#[test]
fn only_an_upgrade_of_that_attribute_satisfies_the_check() {
    let project = Project::pets("");
    project.ok("gen");
    project.replace(
        "openapi.yaml",
        "name: { type: string,",
        "name: { type: integer,",
    );
    project.ok("hook pet --accept-breaking");
    let refusal = ["the type of `name` in `pet` has changed"];
    project.fails("gen", &refusal);
    project.fails("gen --check", &refusal);
    let upgrade = |body: &str, more: &str| {
        format!(
            "impl Hooks for H {{ fn upgrade(&self, _: i64, state: &mut Json) -> Result<()> {{ {body} }} }} {more}"
        )
    };
    for source in [
        String::new(),
        "// fn upgrade() { name }".into(),
        upgrade("Ok(()) // name\n", "fn validate() { Pet::NAME }"),
        upgrade(
            r#"state["age"] = Pet::AGE; Ok(())"#,
            "use crate::generated::Pet;",
        ),
    ] {
        project.write("out/src/hooks/pet.rs", source);
        project.fails("gen --accept-breaking", &refusal);
    }
    for source in [
        upgrade(r#"state["name"] = 1.into(); Ok(())"#, ""),
        upgrade(
            "count(state)",
            "fn count(s: &mut Json) { s[Pet::NAME.name()] }",
        ),
        upgrade("state.pointer_mut(AT)", r#"const AT: &str = "/name";"#),
        upgrade("convert(state)", "use crate::upgrades::convert;"),
    ] {
        project.write("out/src/hooks/pet.rs", source);
        project.ok("gen");
    }
}
