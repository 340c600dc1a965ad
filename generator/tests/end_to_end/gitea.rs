use crate::support::life::{Case, Life};
use crate::support::{assert_says, shell};

fn cases() -> Vec<Case> {
    vec![
        Case {
            address: "gitea_organization.acme",
            path: "/api/v1/orgs/acme",
            is_parent: true,
            import_id: "acme",
            created: ("/full_name", r#""Acme""#),
            update: Some((
                r#""Acme""#,
                r#""Acme Ltd""#,
                ("/full_name", r#""Acme Ltd""#),
            )),
            removal: Some((r#"location  = "Harbour Street""#, ("/location", r#""""#))),
            drift: Some(("PATCH", r#"{"full_name": "x"}"#)),
            ..Case::default()
        },
        Case {
            address: "gitea_user.builder",
            path: "/api/v1/users/builder",
            write: Some("/api/v1/admin/users/builder"),
            is_parent: true,
            import_id: "builder",
            created: ("/website", r#""https://example.com/builder""#),
            update: Some(("Build robot", "Robot", ("/full_name", r#""Robot""#))),
            removal: Some((
                r#"website              = "https://example.com/builder""#,
                ("/website", r#""""#),
            )),
            drift: Some(("PATCH", r#"{"full_name": "x", "login_name": "builder"}"#)),
            ..Case::default()
        },
        Case {
            address: "gitea_team.core",
            path: "/api/v1/teams/{id}",
            is_parent: true,
            import_id: "{id}",
            created: ("/units_map/repo.code", r#""write""#),
            update: Some((
                r#""repo.pulls", "#,
                r#""repo.wiki", "#,
                ("/units_map/repo.wiki", r#""write""#),
            )),
            removal: Some((
                r#"description               = "Keeps the site""#,
                ("/description", r#""""#),
            )),
            drift: Some((
                "PATCH",
                r#"{"permission": "write", "units": ["repo.code"]}"#,
            )),
            ..Case::default()
        },
        Case {
            address: "gitea_repository.site",
            path: "/api/v1/repos/acme/site",
            is_parent: true,
            import_id: "acme/site",
            created: ("/topics", r#"["docs","web"]"#),
            update: Some((
                "allow_rebase = false",
                "allow_rebase = true",
                ("/allow_rebase", "true"),
            )),
            removal: Some((
                r#"description  = "The web site""#,
                ("/description", r#""""#),
            )),
            drift: Some((
                "PATCH",
                r#"{"has_pull_requests": true, "allow_rebase": false}"#,
            )),
            ..Case::default()
        },
        // A membership has nothing to change or remove, and its only drift is deletion.
        Case {
            address: "gitea_team_member.builder",
            path: "/api/v1/teams/{team}/members/builder",
            import_id: "{team}/builder",
            created: ("/login", r#""builder""#),
            ..Case::default()
        },
        Case {
            address: "gitea_label.bug",
            path: "/api/v1/repos/acme/site/labels/{id}",
            import_id: "acme/site/{id}",
            created: ("/color", r#""ff00aa""#),
            update: Some(("#FF00AA", "#00AAFF", ("/color", r#""00aaff""#))),
            removal: Some((
                r#"description = "Something is wrong""#,
                ("/description", r#""""#),
            )),
            drift: Some(("PATCH", r#"{"color": "111111"}"#)),
            ..Case::default()
        },
        Case {
            address: "gitea_milestone.launch",
            path: "/api/v1/repos/acme/site/milestones/{id}",
            import_id: "acme/site/{id}",
            created: ("/title", r#""Launch""#),
            update: Some((r#""Launch""#, r#""Lift-off""#, ("/title", r#""Lift-off""#))),
            removal: Some((
                r#"due_on      = "2031-01-02T10:30:00+02:00""#,
                ("/due_on", "null"),
            )),
            drift: Some(("PATCH", r#"{"title": "x"}"#)),
            ..Case::default()
        },
        Case {
            address: "gitea_webhook.ci",
            path: "/api/v1/repos/acme/site/hooks/{id}",
            import_id: "acme/site/{id}",
            created: ("/config/content_type", r#""json""#),
            update: Some((
                r#""json""#,
                r#""form""#,
                ("/config/content_type", r#""form""#),
            )),
            removal: Some((r#"branch_filter = "main""#, ("/branch_filter", r#""""#))),
            drift: Some(("PATCH", r#"{"config": {"content_type": "json"}}"#)),
            ..Case::default()
        },
        Case {
            address: "gitea_branch_protection.release",
            path: "/api/v1/repos/acme/site/branch_protections/release%2F*",
            import_id: "acme/site/release%2F*",
            created: ("/push_whitelist_teams", r#"["core"]"#),
            update: Some((
                "approvals      = 1",
                "approvals = 2",
                ("/required_approvals", "2"),
            )),
            removal: Some((
                r#"protected_file_patterns = "*.lock""#,
                ("/protected_file_patterns", r#""""#),
            )),
            drift: Some(("PATCH", r#"{"required_approvals": 5}"#)),
            ..Case::default()
        },
        // A key cannot be changed, so an update replaces it and removing an argument leaves it be.
        Case {
            address: "gitea_deploy_key.server",
            path: "/api/v1/repos/acme/site/keys/{id}",
            import_id: "acme/site/{id}",
            created: ("/title", r#""Web server""#),
            update: Some(("Web server", "Edge server", ("/title", r#""Edge server""#))),
            removal: Some(("read_only = true", ("/read_only", "true"))),
            ..Case::default()
        },
        Case {
            address: "gitea_actions_variable.region",
            path: "/api/v1/repos/acme/site/actions/variables/region",
            import_id: "acme/site/region",
            created: ("/data", r#""north""#),
            update: Some(("north", "south", ("/data", r#""south""#))),
            removal: Some((
                r#"description = "Where to deploy""#,
                ("/description", r#""""#),
            )),
            drift: Some(("PUT", r#"{"value": "x"}"#)),
            ..Case::default()
        },
        Case {
            address: "gitea_actions_secret.token",
            path: "/api/v1/repos/acme/site/actions/secrets/deploy_token",
            read: Some("/api/v1/repos/acme/site/actions/secrets"),
            import_id: "acme/site/deploy_token",
            created: ("/name", r#""DEPLOY_TOKEN""#),
            update: Some(("Lets CI deploy", "For CI", ("/description", r#""For CI""#))),
            drift: Some(("PUT", r#"{"data": "x", "description": "x"}"#)),
            ..Case::default()
        },
    ]
}

#[test]
fn a_whole_organisation_lives_a_whole_life() {
    let mut life = Life::start("gitea");
    the_committed_observations_hold(&life);
    // Terraform leaves sensitive values for the user to fill in.
    life.live(&cases(), |generated| {
        let lines = generated.lines().map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["data" | "password", "=", "null", ..] => "",
            ["resource", "\"gitea_user\"", ..] => "resource \"gitea_user\" \"builder\" {\npassword = \"an example password\"",
            ["name", "=", "\"DEPLOY_TOKEN\""] => "name = \"DEPLOY_TOKEN\"\ndata = \"token\"",
            ["config", "=", "null", ..] => r#"config = { url = "https://ci.example.invalid/hook", content_type = "form", secret = "s" }"#,
            _ => line,
        });
        lines.collect::<Vec<_>>().join("\n")
    });

    life.run.apply();
    life.edit(r#"description = "For CI""#, "");
    let changes = life.edit("an example secret", "another").changes();
    assert_eq!(
        changes["gitea_webhook.ci"],
        serde_json::json!(["delete", "create"])
    );
    life.run.settle();
    assert_eq!(
        life.server
            .get("/api/v1/repos/acme/site/actions/secrets")
            .unwrap()[0]["description"],
        ""
    );
}

fn the_committed_observations_hold(life: &Life) {
    let exports: String = (life.server.environment.iter())
        .map(|(name, value)| format!("export {name}={value}\n"))
        .collect();
    let script = format!("{exports}tfsmith probe --check --yes --rate 1000");
    let text = shell(&xtask::root().join("examples/gitea"), &script, true);
    assert_says(&text, &["is up to date"]);
    assert!(!text.contains("fails"), "{text}");
    assert_eq!(
        life.server.get("/api/v1/orgs").unwrap(),
        serde_json::json!([])
    );
}
