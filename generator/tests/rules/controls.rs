//! The controls of the provider block, and settings that have their names.

use serde_json::Value as Json;

use crate::support::{Project, breaks};

/// The attribute of the setting that has this role, or null.
fn setting(spec: &Json, role: &str) -> Json {
    let mut settings = spec["provider"]["settings"].as_array().unwrap().iter();
    let found = settings.find(|setting| setting["role"] == role);
    found.map_or(Json::Null, |setting| setting["attribute"].clone())
}

#[test]
fn the_author_gives_a_limit_a_default_and_another_name() {
    let project = Project::new(
        "pets; config: {provider: {settings: {requests_per_second: {default: 2.5, name: rate}}}}",
    );
    let rate = setting(&project.spec(), "control:requests_per_second");
    assert_eq!(
        (&rate["name"], &rate["fallback"]),
        (&"rate".into(), &"2.5".into())
    );
    project.assert_config_changes_nothing(&project.run("explain --as-config"));
}

#[test]
fn a_default_that_cannot_hold_is_refused() {
    for (entry, message) in [
        ("requests_per_second: {default: 0}", "give a number above 0"),
        ("max_concurrent_requests: {default: 0}", "1 or more"),
        ("max_retries: {default: 1.5}", "give a whole number"),
        ("token: {default: 1}", "`token` cannot have a default"),
    ] {
        let lines = format!("pets; config: {{provider: {{settings: {{{entry}}}}}}}");
        let (is_done, text) = Project::new(&lines).try_run("spec");
        assert!(!is_done && text.contains(message), "{text}");
    }
}

#[test]
fn a_setting_that_has_a_controls_name_keeps_its_meaning() {
    for (config, role) in [
        (
            "hooks: [provider], provider: {settings: {max_retries: {}, provider_max_retries: {default: 3}}}",
            "max_retries",
        ),
        (
            "provider: {settings: {token: {name: max_retries}, provider_max_retries: {default: 3}}}",
            "token",
        ),
    ] {
        let project = Project::new(&format!("pets; config: {{{config}}}"));
        let spec = project.spec();
        let (own, control) = (setting(&spec, role), setting(&spec, "control:max_retries"));
        assert_eq!(
            (&own["name"], &own["type"]),
            (&"max_retries".into(), &"string".into())
        );
        assert_eq!(control["name"], "provider_max_retries");
        assert_eq!(control["fallback"], "3");
        let published = project.build_without(None, None);
        assert_eq!(
            breaks(&project.build_without(None, Some(&published))),
            [""; 0]
        );
    }
}

#[test]
fn default_tags_follow_the_resources_argument() {
    let spec_with = |tags: &str, config: &str| {
        let body = format!("{{name!: string, tags: {tags}}}");
        Project::new(&format!(
            "pets; New = {body}; Change = {body}; config: {{{config}}}"
        ))
        .spec()
    };
    for (tags, kind) in [
        (r#"{"*": string}"#, "map"),
        ("[{key!: string, value: string}]", "map"),
        ("[string]", "list"),
    ] {
        let spec = spec_with(tags, "");
        assert_eq!(
            setting(&spec, "control:default_tags")["type"][kind],
            "string"
        );
        assert_eq!(spec["resources"][0]["tags"][0]["output"], "tags_all");
    }
    for (tags, config) in [
        ("[int]", ""),
        ("[{key!: string, value: string, scope!: string}]", ""),
        ("[string]", "resources: {pet: {default_tags: false}}"),
        (
            "[string]",
            "provider: {settings: {default_tags: {ignore: true}}}",
        ),
    ] {
        let spec = spec_with(tags, config).to_string();
        assert!(
            !spec.contains("default_tags") && !spec.contains("tags_all"),
            "{tags}"
        );
    }
}
