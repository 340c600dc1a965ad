//! `tfsmith export`, against a mock, through hooks, and against Gitea.

use std::fs;

use serde_json::{Value as Json, json};
use xtask::servers::Server;
use xtask::tools::{Cli, TERRAFORM};

use crate::support::mock::{Mock, Reply, Request, Store};
use crate::support::{Run, assert_says, shell};

in_both!(an_awkward_account_imports_with_no_change);

const TEXTS: [&str; 5] = [
    "say \"${hi}\" \\ and %{bye}\r\n\t",
    "$${a} %%{b} $%{c} $$ \u{202e}",
    "#!/bin/sh\n\n  echo \"${HOME}\" %{x} \\n\n",
    "one\nEOT\n",
    "  indented\n  lines\n",
];

/// Exports into the module's own folder, and gives all that was printed.
#[track_caller]
fn export(run: &Run, flags: &str, succeeds: bool) -> String {
    _ = fs::remove_file(run.module.folder.join("versions.tf"));
    let variables = run.module.environment.iter();
    let variables: String = variables
        .map(|(name, value)| format!("{name}='{value}' "))
        .collect();
    let script = format!("{variables} tfsmith export {flags}");
    shell(&run.module.folder.join("project"), &script, succeeds)
}

/// Every file of a module, in the order of their names.
fn module_text(run: &Run, folder: &str) -> String {
    let entries = fs::read_dir(run.module.folder.join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "tf"));
    paths.sort();
    paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

fn set_variables(run: &mut Run, value: &str) {
    for line in run.read("variables.tf").lines() {
        if let Some(name) = line.strip_prefix("variable \"") {
            let name = name.trim_end_matches("\" {");
            run.module.set(&format!("TF_VAR_{name}"), value);
        }
    }
}

fn nested_lists(request: &Request, store: &mut Store) -> Option<Reply> {
    let path = request.line.strip_prefix("GET ")?.split('?').next()?;
    let is_list = ["teams", "projects", "bins"].contains(&path.rsplit('/').next()?);
    let objects = store.objects.iter();
    let rows = objects.filter(|(other, _)| other.rsplit_once('/').unwrap().0 == path);
    is_list.then(|| Reply::new(200, rows.map(|(_, row)| row.clone()).collect::<Json>()))
}

fn shop(cli: Cli) -> (Run, Mock) {
    let (mut run, mock) = (
        Run::served(cli, "shop", include_str!("export.yaml"), ""),
        Mock::start(),
    );
    run.module.set("SHOP_ENDPOINT", &mock.url);
    mock.script(nested_lists);
    let names = ["Web Shop", "web shop", "2nd line", "Zürich", "日本"];
    for ((id, name), note) in (1..).zip(names).zip(TEXTS) {
        put(
            &mock,
            &format!("/teams/{id}"),
            json!({ "name": name, "note": note }),
        );
    }
    let labels = json!({ "größe": "xl", "e\u{301}\u{301}": "", "for": "${x}", "api_token": "hunter2-label" });
    let ops = json!({ "name": "ops", "note": "", "tier": "retired", "lead_project_id": "1", "gcp_project_id": "2", "labels": labels });
    put(&mock, "/teams/6", ops);
    put(&mock, "/teams/6/quota", json!({ "seats": 0 }));
    put(&mock, "/teams/1/projects/2", json!({}));
    let checkout = json!({
        "name": "checkout", "team_id": "6", "team_name": "ops", "active": false, "retries": 3,
        "summary": "Pays", "blurb": "Pays", "password": "hunter2-plain",
        "database": "postgres://ann:hunter2@db.invalid/shop",
        "settings": { "depth": 2, "smtp": { "password": "hunter2-smtp" } },
        "mirrors": [{ "host": "a.invalid", "token": "hunter2-mirror" }],
    });
    put(&mock, "/projects/1", checkout);
    let search = json!({ "name": "search", "team_id": "2", "retries": 1, "password": "********" });
    put(&mock, "/projects/2", search);
    put(&mock, "/regions/eu/bins/1", json!({ "name": "paper" }));
    (run, mock)
}

fn put(mock: &Mock, path: &str, mut object: Json) {
    object["id"] = path.rsplit('/').next().into();
    mock.state().store.objects.insert(path.into(), object);
}

fn an_awkward_account_imports_with_no_change(cli: Cli) {
    let (mut run, mock) = shop(cli);
    let summary = export(&run, "--out ..", true);
    assert!(!summary.contains("gcp_project_id"), "{summary}");
    assert_says(
        &summary,
        &[
            "bin 0 skipped",
            "Pass `--set region=VALUE`",
            "team 6 complete",
            "`tier` must be one of",
            "would make a cycle",
        ],
    );
    let text = module_text(&run, "");
    assert_says(
        &text,
        &[
            r#""shop_team" "web_shop" { name = "Web Shop""#,
            r#""shop_team" "web_shop_2" { name = "web shop""#,
            r#""shop_team" "team_2nd_line""#,
            r#""shop_team" "zurich""#,
            r#""shop_team_quota" "ops" { team_id = shop_team.ops.id seats = 0 }"#,
            r#""shop_team_project" "web_shop_search""#,
            "project_id = shop_project.search.id",
            r#"team_id = shop_team.ops.id active = false summary = "Pays""#,
            "team_id = shop_team.web_shop_2.id retries = 1",
            r#"lead_project_id = "1""#,
            r#"gcp_project_id = "2""#,
            "note = <<-EOT",
            "settings = { depth = 2",
            "password = var.project_checkout_settings_smtp_password",
        ],
    );
    for unwanted in [
        "hunter2",
        "***",
        "null",
        "blurb",
        "team_name",
        "retries = 3",
    ] {
        assert!(!text.contains(unwanted), "{unwanted} is in:\n{text}");
    }
    run.run("fmt -check -diff", 0);
    set_variables(&mut run, "placeholder");
    assert_says(
        &run.settle(),
        &["10 imported, 0 added, 0 changed, 0 destroyed"],
    );
    assert_eq!(mock.requests("").len(), mock.requests("GET").len());

    let edited = run
        .read("shop_project.tf")
        .replace("\"search\"\n", "\"find\"\n");
    run.file(
        "shop_project.tf",
        &edited
            .replace("Pays", "Sells")
            .replace("depth = 2", "depth = 3"),
    );
    assert_says(&run.settle(), &["0 added, 2 changed, 0 destroyed"]);
    for request in mock.requests("PATCH") {
        assert!(
            !request.body.contains("placeholder") && !request.body.contains("***"),
            "{}",
            request.body
        );
    }
    let project = mock.object("/projects/1");
    assert_eq!(project["password"], "hunter2-plain");
    assert_eq!(
        project["settings"],
        json!({ "depth": 3, "smtp": { "password": "hunter2-smtp" } })
    );
}

#[test]
fn a_secret_key_covers_all_that_is_below_it() {
    let (run, mock) = shop(TERRAFORM);
    let settings = json!({
        "api_keys": ["hunter2-a"], "secrets": { "db": "hunter2-b" }, "password": 987654321,
        "env": ["DB_PASSWORD=hunter2-c", "MODE=fast"], "max_tokens": 4096,
    });
    let project = json!({ "name": "vault", "team_id": "2", "settings": settings });
    put(&mock, "/projects/3", project);
    assert_says(
        &export(&run, "--out ..", true),
        &[
            "These variables need values",
            "project_vault_settings_secrets_db",
        ],
    );
    assert_says(
        &run.read("variables.tf"),
        &["settings.password of shop_project.vault, in the form 1"],
    );
    let text = module_text(&run, "");
    assert!(
        !text.contains("hunter2") && !text.contains("987654321"),
        "{text}"
    );
    assert_says(
        &text,
        &[
            "db = var.project_vault_settings_secrets_db",
            "MODE=fast",
            "max_tokens = 4096",
        ],
    );
}

#[test]
fn filters_and_state_choose_objects_and_labels_stay() {
    let (run, mock) = shop(TERRAFORM);
    let imported = |flags: &str| {
        _ = fs::remove_dir_all(run.module.folder.join("part"));
        export(&run, &format!("--out ../part {flags}"), true);
        let imports = run.read("part/imports.tf");
        let addresses = imports
            .lines()
            .filter_map(|line| line.strip_prefix("  to = shop_"));
        addresses.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(imported("bin --set region=eu"), "bin.paper");
    assert_eq!(imported("--parent team=ops"), "team.ops team_quota.ops");
    assert_eq!(imported("team --name 'web*'"), "team.web_shop_2");
    assert_eq!(imported("project --name search"), "project.search");
    assert_says(&run.read("part/shop_project.tf"), &[r#"team_id = "2""#]);

    export(&run, "team --name '*hop' --out ..", true);
    run.apply();
    put(&mock, "/teams/10", json!({ "name": "WEB SHOP" }));
    let since = "team --name '*P' --name '*hop' --state ../terraform.tfstate";
    assert_eq!(imported(since), "team.web_shop_10");

    run.file("shop_team.tf", "# Mine");
    assert_says(
        &export(&run, "--out ..", false),
        &["shop_team.tf: exists with other content"],
    );
    assert_eq!(run.read("shop_team.tf"), "# Mine");
    assert!(!run.module.folder.join("shop_project.tf").exists());
    for (flags, fault) in [
        ("--set regoin=eu", "has a parameter `regoin`"),
        ("--parent team=nobody", "no team \"nobody\" was found"),
        ("project --parent team=ops", "`project` is not listed under"),
        ("--state openapi.yaml", "is not a state file"),
        ("bin", "Pass `--set region=VALUE`"),
    ] {
        assert_says(&export(&run, flags, false), &[fault]);
    }
}

#[test]
fn a_list_that_fails_is_never_passed_off_as_whole() {
    let (run, mock) = shop(TERRAFORM);
    mock.script(|request, store| match &*request.line {
        "GET /teams/2" | "GET /projects" => Some(Reply::new(403, "not for you")),
        _ => nested_lists(request, store),
    });
    assert_says(
        &export(&run, "--out ..", false),
        &[
            "project 0 INCOMPLETE",
            "team 5 INCOMPLETE",
            "team_quota 1 INCOMPLETE",
            "not for you",
        ],
    );
    assert!(
        run.read("shop_team.tf")
            .starts_with("# This file may be incomplete")
    );
}

#[test]
fn hooks_run_and_cannot_write() {
    let (run, mock) = Run::lab();
    fs::create_dir(run.module.folder.join("project")).unwrap();
    put(
        &mock,
        "/gadgets/1",
        json!({ "name": "first", "note": "<n>" }),
    );
    put(&mock, "/gadgets/touchy", json!({ "name": "second" }));
    let folder = xtask::root().join("tests/snapshots/lab/provider");
    let flags = "gadget --set gadget.id=1 --set gadget.id=touchy --no-gen --out ..";
    assert_says(
        &export(
            &run,
            &format!("{flags} --crate '{}'", folder.display()),
            false,
        ),
        &[
            "because it has hooks",
            "gadget 1 INCOMPLETE",
            "POST /touches was not sent",
        ],
    );
    assert_says(&run.read("lab_gadget.tf"), &[r#"note = "n""#]);
    assert_says(&run.settle(), &["1 imported, 0 added, 0 changed"]);
    assert_eq!(mock.requests("").len(), mock.requests("GET").len());
}

const GITEA: &str = r#"
include: { names: [branch_protection, milestone] }
provider: { security: { AuthorizationHeaderToken: { setting: token } } }
resources:
  organization: { read: "GET /orgs/{org}" }
  repository: { read: "GET /repos/{owner}/{repo}" }
  label: { read: "GET /repos/{owner}/{repo}/labels/{id}" }
  webhook: { read: "GET /repos/{owner}/{repo}/hooks/{id}" }
"#;

#[test]
fn a_gitea_account_imports_takes_edits_and_is_rebuilt() {
    let server = xtask::servers::gitea().unwrap();
    let hook = json!({ "url": "https://ci.example.invalid/old", "content_type": "json" });
    for (path, body) in [
        (
            "orgs",
            json!({ "username": "acme", "description": "old ${text}" }),
        ),
        (
            "orgs/acme/repos",
            json!({ "name": "site", "description": "old", "private": true }),
        ),
        (
            "orgs/acme/repos",
            json!({ "name": "2fa", "description": "old" }),
        ),
        (
            "repos/acme/site/labels",
            json!({ "name": "Größe", "color": "#FF00AA", "description": "old" }),
        ),
        (
            "repos/acme/2fa/labels",
            json!({ "name": "Größe", "color": "#00AAFF", "description": "old" }),
        ),
        (
            "repos/acme/site/milestones",
            json!({ "title": "Launch", "description": "old\nlines\n" }),
        ),
        (
            "repos/acme/site/branch_protections",
            json!({ "rule_name": "release/*", "protected_file_patterns": "old" }),
        ),
        (
            "repos/acme/site/hooks",
            json!({ "type": "gitea", "config": hook, "events": ["push"], "active": false }),
        ),
    ] {
        let path = format!("/api/v1/{path}");
        server.change("POST", &path, &body.to_string()).unwrap();
    }
    let document = server.send("GET", "/swagger.v1.json", "").unwrap().1;
    let mut run = Run::served(TERRAFORM, "gitea", &document, GITEA);
    let point_at = |run: &mut Run, server: &Server| {
        (server.environment.iter()).for_each(|(name, value)| run.module.set(name, value))
    };
    point_at(&mut run, &server);
    export(&run, "--out ..", true);
    run.run("fmt -check -diff", 0);
    assert_says(
        &run.settle(),
        &["8 imported, 0 added, 0 changed, 0 destroyed"],
    );

    for name in [
        "organization",
        "repository",
        "label",
        "milestone",
        "branch_protection",
        "webhook",
    ] {
        let name = format!("gitea_{name}.tf");
        run.file(&name, &run.read(&name).replace("old", "new"));
    }
    assert_says(&run.settle(), &["0 added, 8 changed, 0 destroyed"]);
    export(&run, "--out ../first", true);

    drop(server);
    let fresh = xtask::servers::gitea().unwrap();
    point_at(&mut run, &fresh);
    for name in ["imports.tf", "terraform.tfstate"] {
        fs::remove_file(run.module.folder.join(name)).unwrap();
    }
    assert_says(&run.settle(), &["8 added"]);
    export(&run, "--out ../second", true);
    let [first, second] = ["first", "second"].map(|folder| {
        fs::remove_file(run.module.folder.join(folder).join("imports.tf")).unwrap();
        module_text(&run, folder)
    });
    assert_eq!(first, second);
}
