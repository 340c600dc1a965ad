//! No update invents or discards a value, and other spellings of one settle.

use serde_json::json;
use xtask::tools::Cli;

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says};

in_both!(
    removing_an_argument_invents_nothing,
    a_put_keeps_what_is_not_ours,
    a_put_leaves_out_what_would_be_refused,
    a_key_in_the_path_is_not_sent_as_null,
    a_respelled_element_that_vanishes_is_drift,
    other_spellings_settle_after_import,
    a_unique_list_may_be_permuted_and_its_new_order_is_sent,
);

const DOCUMENT: &str = r#"
openapi: 3.0.3
info: { title: Keep, version: 1 }
x-bodies:
  - &account { content: { application/json: { schema: { $ref: '#/components/schemas/Account' } } } }
  - &page { content: { application/json: { schema: { $ref: '#/components/schemas/Page' } } } }
  - &lease { content: { application/json: { schema: { $ref: '#/components/schemas/Lease' } } } }
  - &size { content: { application/json: { schema: { properties: { size: { type: integer } } } } } }
  - &rack { content: { application/json: { schema: { properties: { name: { type: string, nullable: true }, size: { type: integer } } } } } }
paths:
  /accounts: { post: { requestBody: *account, responses: { 201: *account } } }
  /accounts/{id}: { get: { responses: { 200: *account } }, patch: { requestBody: *account }, delete: {} }
  /pages: { post: { requestBody: *page, responses: { 201: *page } } }
  /pages/{id}: { get: { responses: { 200: *page } }, put: { requestBody: *page }, delete: {} }
  /leases: { post: { requestBody: *lease, responses: { 201: *lease } } }
  /leases/{id}: { get: { responses: { 200: *lease } }, delete: {} }
  /racks/{name}: { put: { requestBody: *size }, get: { responses: { 200: *rack } }, patch: { requestBody: *rack }, delete: {} }
components:
  schemas:
    Account:
      properties:
        id: { type: string, readOnly: true }
        active: { type: boolean }
        replicas: { type: integer }
        tier: { type: string, enum: [free, paid] }
        retries: { type: integer, default: 3 }
        owner: { type: string, nullable: true }
        note: { type: string }
    Page:
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        banner: { type: string }
        allow: { type: array, items: { type: string } }
        zones: { type: array, uniqueItems: true, items: { type: string } }
        timeoutSeconds: { type: integer }
        timeout: { type: integer, deprecated: true, description: Use timeoutSeconds instead. }
        links:
          type: array
          items: { properties: { title: { type: string }, url: { type: string, format: uri }, rank: { type: integer, minimum: 1 } } }
    Lease:
      properties:
        id: { type: string, readOnly: true }
        ttl: { type: string }
        length: { type: string, format: duration }
        grace: { type: string }
        rate: { type: string, format: decimal }
        zones: { type: array, uniqueItems: true, items: { type: string } }
"#;

fn start(cli: Cli) -> (Run, Mock) {
    let (mut run, mock) = (Run::served(cli, "keep", DOCUMENT, ""), Mock::start());
    run.module.set("KEEP_ENDPOINT", &mock.url);
    (run, mock)
}

fn resource(kind: &str, arguments: &str) -> String {
    format!("resource \"keep_{kind}\" \"it\" {{; {arguments}; }}")
}

fn change(mock: &Mock, path: &str, changes: serde_json::Value) {
    let mut state = mock.state();
    let object = state.store.objects.entry(path.into()).or_default();
    for (name, value) in changes.as_object().unwrap() {
        object[name] = value.clone();
    }
}

fn removing_an_argument_invents_nothing(cli: Cli) {
    let (run, mock) = start(cli);
    let all =
        r#"active = true; replicas = 3; tier = "paid"; retries = 9; owner = "ann"; note = "n""#;
    run.write(&resource("account", all)).settle();
    run.write(&resource("account", "")).assert_plans(&[
        "retries = 9 -> 3",
        "owner = \"ann\" -> (known after apply)",
        "is removed, but keeps its value",
    ]);
    run.settle();
    assert_eq!(
        mock.last("PATCH").json(),
        json!({ "retries": 3, "owner": null, "note": "" })
    );
    assert_eq!(run.attributes("keep_account.it")["replicas"], 3);
}

fn a_put_keeps_what_is_not_ours(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&resource("page", r#"name = "a""#)).settle();
    let mut theirs = json!({
        "banner": "*** Staff only ***",
        "costCentre": { "code": 7 },
        "links": [{ "title": "t", "icon": "star" }],
    });
    change(&mock, "/pages/1", theirs.clone());
    run.write(&resource("page", r#"name = "b""#)).settle();
    theirs["name"] = "b".into();
    assert_eq!(mock.last("PUT").json(), theirs);
}

fn a_put_leaves_out_what_would_be_refused(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&resource("page", "timeout_seconds = 5")).settle();
    let links = json!([{ "title": "t", "url": "", "rank": 0 }]);
    let shown = json!({ "timeout": 5, "links": links, "etag": "e" });
    change(&mock, "/pages/1", shown);
    mock.script(|request, _| {
        (request.body.contains("etag")).then(|| Reply::new(400, "etag is not writable"))
    });
    run.write(&resource("page", "timeout_seconds = 9")).settle();
    assert_eq!(
        mock.last("PUT").json(),
        json!({ "timeoutSeconds": 9, "links": [{ "title": "t" }] })
    );
}

fn a_key_in_the_path_is_not_sent_as_null(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&resource("rack", r#"name = "a"; size = 1"#))
        .settle();
    run.write(&resource("rack", r#"name = "a"; size = 2"#))
        .settle();
    let sent = mock.last("PATCH").json();
    assert_eq!(sent["size"], 2);
    assert!(sent.get("name").is_none_or(|name| name == "a"), "{sent}");
}

fn a_respelled_element_that_vanishes_is_drift(cli: Cli) {
    let (run, mock) = start(cli);
    mock.script(|request, store| {
        let mut request = request.clone();
        request.body = request.body.replace("/32", "");
        Some(store.serve(&request))
    });
    run.write(&resource(
        "page",
        r#"allow = ["10.0.0.1/32", "10.1.0.0/16"]"#,
    ))
    .settle();
    change(&mock, "/pages/1", json!({ "allow": ["10.1.0.0/16"] }));
    run.assert_plans(&["+ \"10.0.0.1/32\""]);
    run.settle();
    assert_eq!(
        mock.object("/pages/1")["allow"],
        json!(["10.0.0.1", "10.1.0.0/16"])
    );
}

fn other_spellings_settle_after_import(cli: Cli) {
    let (run, mock) = start(cli);
    let held = json!({
        "id": "1", "ttl": "3600", "length": "01:00:00", "grace": "PT2M", "rate": "12.50", "zones": ["a", "b"],
    });
    change(&mock, "/leases/1", held);
    let declared = r#"ttl = "1h"; length = "PT1H"; rate = "12.5"; zones = ["b", "a"]"#;
    run.write(&resource("lease", declared));
    run.run("import keep_lease.it 1", 0);
    run.assert_settled();

    // Nothing says that this one is a duration, and still it is no reason to replace.
    run.write(&resource(
        "lease",
        &format!(r#"{declared}; grace = "120s""#),
    ));
    assert_says(&run.settle(), &["0 added, 1 changed, 0 destroyed"]);
    run.write(&resource("lease", r#"ttl = "2h""#))
        .assert_plans(&["forces replacement"]);
}

fn a_unique_list_may_be_permuted_and_its_new_order_is_sent(cli: Cli) {
    let (run, mock) = start(cli);
    run.write(&resource("page", r#"zones = ["b", "a", "c"]"#))
        .settle();
    change(&mock, "/pages/1", json!({ "zones": ["a", "b", "c"] }));
    run.assert_settled();
    run.write(&resource("page", r#"zones = ["c", "a", "b"]"#))
        .settle();
    assert_eq!(mock.last("PUT").json()["zones"], json!(["c", "a", "b"]));
}
