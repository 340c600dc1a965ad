//! Better inference, and providers that are already published.

use crate::support::{Project, named};

const RENAMED: &str = "pets
    published: {resources: {animal: {read: 'GET /pets/{id}', attributes: {name: {name: title}}}}}";

#[test]
fn published_names_stay_and_gen_says_that_better_ones_wait() {
    let project = Project::new(RENAMED);
    let summary = project.run("gen");
    assert!(
        summary.contains("waits for `tfsmith gen --adopt [NAME]...`: animal"),
        "{summary}"
    );
    let spec = project.spec();
    assert_eq!(
        named(&named(&spec["resources"], "animal")["attributes"], "title")["wire"],
        "name"
    );
    assert!(
        project
            .run("explain animal")
            .contains("# published, in tfsmith.lock")
    );
}

#[test]
fn adopting_takes_them_with_moved_support_and_an_upgrade() {
    for line in [
        "gen --adopt",
        "gen --adopt animal",
        "gen --adopt pet",
        "gen --adopt shop_animal",
    ] {
        let project = Project::new(RENAMED);
        project.run(line);
        let spec = project.spec();
        let pet = named(&spec["resources"], "pet");
        assert_eq!(
            (&pet["moved_from"][0], &pet["version"]),
            (&"shop_animal".into(), &1.into())
        );
        assert_eq!(
            pet["upgrades"][0]["changes"][0]["rename"][1]["title"],
            "name"
        );
        assert_eq!(
            named(&spec["data_sources"], "pets")["read"]["path"],
            "/pets"
        );
        assert!(!project.run("gen").contains("--adopt"));
    }
}

#[test]
fn adopting_accepts_no_other_break_and_no_unknown_name() {
    let project = Project::new(&format!(
        "{RENAMED}; config: {{exclude: {{names: ['*s']}}}}"
    ));
    let (is_done, text) = project.try_run("gen --adopt");
    assert!(
        !is_done && text.contains("1 break with") && text.contains("`shop_animals` is removed"),
        "{text}"
    );
    let (is_done, text) = project.try_run("gen --adopt aminal");
    assert!(
        !is_done && text.contains("did you mean `animal`?"),
        "{text}"
    );
}

#[test]
fn a_published_shape_stays_until_it_is_adopted() {
    let project = Project::new(
        "GET /firewall -> {rules: [string], account: string}
         published: {data_sources: {firewall: {response_envelope: rules}}}",
    );
    assert!(project.run("gen").contains("data.firewall"));
    assert_eq!(
        project.spec()["data_sources"][0]["attributes"][0]["name"],
        "items"
    );
    project.run("gen --adopt data.firewall");
    assert_eq!(
        named(&project.spec()["data_sources"][0]["attributes"], "account")["type"],
        "string"
    );
}

#[test]
fn a_list_that_was_published_as_an_object_stays_one() {
    let project = Project::new(
        "GET /places -> {countries: [string], total: int}
         published: {data_sources: {places: {response_envelope: ''}}}",
    );
    let attributes = || project.spec()["data_sources"][0]["attributes"].clone();
    project.run("gen");
    assert_eq!(named(&attributes(), "total")["type"], "integer");
    project.run("gen --adopt");
    assert_eq!(attributes()[0]["name"], "items");
}

#[test]
fn a_harmless_gain_applies_at_once_and_is_listed() {
    let project = Project::new("pets; published: {resources: {pet: {update: none}}}");
    let summary = project.run("gen");
    assert!(
        summary.contains("`name` no longer forces replacement"),
        "{summary}"
    );
}
