//! `explain`: the table, what was left out, and the web page.

use serde_json::json;

use crate::support::{PETS, Project, assert_says};

/// Markup that would run or make a request, if it were taken for markup.
const MARKUP: &str = r#"</script><script>window.ran=1</script><img src=//127.0.0.1:9/a onerror='window.ran=1'>" onfocus="window.ran=1"#;

/// Pets with toys below them, vets that they refer to, and two operations that are left out. There is
/// a doubt about `toy`, and each text of the document holds `text`.
fn clinic(text: &str) -> Project {
    let body = |properties| json!({ "content": { "application/json": { "schema": { "description": text, "properties": properties } } } });
    let (string, id) = (
        json!({ "type": "string" }),
        json!({ "type": "string", "readOnly": true }),
    );
    let mut document =
        json!({ "openapi": "3.0.3", "info": { "title": text, "version": "1" }, "paths": {} });
    let paths = &mut document["paths"];
    for (path, item, tag, properties) in [
        (
            "/pets",
            "pet_id",
            "pets",
            json!({ "id": id, "name": string, "vet_id": string }),
        ),
        (
            "/pets/{pet_id}/toys",
            "toy_id",
            "pets",
            json!({ "id": id, "colour": string }),
        ),
        (
            "/vets",
            "vet_id",
            text,
            json!({ "id": id, "password": string }),
        ),
    ] {
        let object = body(properties);
        paths[path] = json!({ "post": { "tags": [tag], "requestBody": object, "responses": { "201": object } } });
        paths[format!("{path}/{{{item}}}")] =
            json!({ "get": { "responses": { "200": object } }, "delete": {} });
    }
    let paint = body(json!({ "colour": string, "brush": string }));
    paths["/pets/{pet_id}/toys/{toy_id}/clone"] = json!({ "post": { "requestBody": paint } });
    paths["/pets/{pet_id}/toys/{toy_id}/colour"] = json!({ "delete": {} });
    let events = json!({ "type": "array", "items": { "properties": { "at": string } } });
    paths["/events"] = json!({ "get": { "responses": { "200": { "content": { "application/json": { "schema": events } } } } } });
    paths[format!("/{text}/sessions")] =
        json!({ "delete": { "operationId": "signOut", "summary": text, "tags": [text] } });
    let project = Project::pets("");
    project.write("openapi.yaml", document.to_string());
    let fact = json!({ "is": "upsert", "seen": text });
    let facts =
        json!({ "version": 2, "resources": { "GET /vets/{vet_id}": { "creation": fact } } });
    project.write("tfsmith.observed.yaml", facts.to_string());
    project
}

#[test]
fn the_table_fits_a_terminal_and_has_doubts_first() {
    let table = clinic("all").ok("explain");
    assert_says(
        &table,
        &[
            "3 resources",
            "resource  calls  args  replace  secrets  doubts\ntoy       CR-D      2        2        -  replacement",
        ],
    );
    assert!(table.lines().all(|line| line.len() <= 80), "{table}");
    let detail = clinic("all").ok("explain toy");
    assert!(detail.lines().all(|line| line.len() <= 100), "{detail}");
}

#[test]
fn what_was_left_out_is_explained_by_any_of_its_names() {
    let project = clinic("all");
    for name in ["signOut", "/all/sessions", "session", "pets_all_sessions"] {
        let said = project.ok(&format!("explain {name}"));
        assert_says(
            &said,
            &["DELETE /all/sessions\n      tfsmith found no operation that creates"],
        );
    }
    let said = project
        .command("explain")
        .arg("post /vets")
        .output()
        .unwrap()
        .stdout;
    assert_eq!(
        said,
        b"POST /vets is the create operation of the resource `vet`\n"
    );
    project.fails("explain data.session", &["nothing is named"]);

    let line = "data_sources: { events: {} }";
    assert_says(
        &project.ok("explain data.events"),
        &["the operation reads events", line],
    );
    project.configure(line);
    assert_says(&project.ok("explain data.events"), &["read: GET /events"]);
}

#[test]
fn the_page_overwrites_nothing_of_the_project() {
    let project = Project::pets("");
    for file in ["openapi.yaml", "tfsmith.yaml", "tfsmith.lock", "."] {
        project.fails(&format!("explain --html {file}"), &["would overwrite"]);
    }
    assert_eq!(project.read("openapi.yaml"), PETS);
    for line in [
        "pet --html a.html",
        "--as-config --html a.html",
        "pet --all",
    ] {
        project.run(&format!("explain {line}"), 2);
    }
    project.ok("spec --out spec.json");
    project.ok("explain spec.json --html a.html");
    assert_says(
        &project.read("a.html"),
        &["id=\"resources.pet\"", "nothing is inferred"],
    );
}

#[cfg(unix)]
#[test]
fn the_page_works_by_keyboard_in_a_browser_and_text_stays_text()
-> Result<(), Box<dyn std::error::Error>> {
    let project = clinic(&format!("See [this](javascript:alert(1)) {MARKUP}"));
    project.ok("explain --html review.html");
    let mut browser = xtask::browser::Browser::open(&project.path("review.html"))?;
    let texts = |selector: &str| {
        format!(
            "[...document.querySelectorAll('{selector}')].filter(found => found.checkVisibility()).map(found => found.textContent)"
        )
    };
    assert_eq!(
        browser.evaluate(&texts(".name"))?,
        json!(["toy", "pet", "vet"])
    );

    browser.press(&["/", "c", "o", "l", "o", "u", "r", "ArrowDown", "Enter"])?;
    assert_eq!(browser.evaluate(&texts(".name"))?, json!(["toy"]));
    let lines = browser.evaluate(&texts(".paste pre"))?;
    project.configure(lines[0].as_str().unwrap());
    assert!(!project.ok("explain toy").contains("remedy:"), "{lines}");

    let drawn = "['.tree li li .box', '.tree .out + span'].map(part => document.querySelector(part).textContent.trim())";
    assert_eq!(browser.evaluate(drawn)?, json!(["toy ?", "vet"]));
    // A link leads to its resource although the search hides that.
    browser.evaluate("location.hash = 'resources.vet'")?;
    browser.wait_until("document.activeElement.parentNode.id === 'resources.vet'")?;
    assert_says(
        browser.evaluate(&texts("[open] > .body > .reasons dd"))?[0]
            .as_str()
            .unwrap(),
        &[MARKUP],
    );
    browser.evaluate(
        "has.value = 'secrets'; has.dispatchEvent(new Event('input', { bubbles: true }))",
    )?;
    assert_eq!(browser.evaluate(&texts(".name"))?, json!(["vet"]));

    let foreign = "document.querySelectorAll('img, [onfocus], a:not([href^=\"#\"]), script:not(:last-child)').length";
    assert_eq!(browser.evaluate(foreign)?, 0);
    let reports = [
        "Network.requestWillBeSent",
        "Runtime.exceptionThrown",
        "Log.entryAdded",
    ];
    let reported = browser
        .events
        .iter()
        .filter(|event| reports.iter().any(|name| event["method"] == *name));
    assert_eq!(
        reported.count(),
        1,
        "only the page is requested: {:#?}",
        browser.events
    );
    // The policy would stop a script even if one got in.
    let inject = "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' })); window.ran ?? 0";
    assert_eq!(browser.evaluate(inject)?, 0);
    Ok(())
}
