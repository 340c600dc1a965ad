//! Multipart and raw bodies, forms, compression, UTF-8 and ETags.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use xtask::tools::TERRAFORM;

use crate::support::Run;
use crate::support::mock::{Mock, Reply, Request};

/// Each part's headers and content, with the bytes that are not ASCII escaped.
fn parts(request: &Request) -> Vec<String> {
    let media = request.header("content-type");
    let boundary = media
        .strip_prefix("multipart/form-data; boundary=")
        .unwrap();
    let text = request
        .bytes
        .escape_ascii()
        .to_string()
        .replace("\\\"", "\"")
        .replace(r"\r\n", "|");
    let inner = text.strip_suffix(&format!("--{boundary}--|")).unwrap();
    let start = format!("--{boundary}|Content-Disposition: form-data; name=");
    let mut parts: Vec<_> = inner.split(&start).skip(1).map(str::to_owned).collect();
    parts.sort();
    parts
}

/// The provider, and a server whose one object shows nothing but its id and name.
fn with_one_object() -> (Run, Mock) {
    let (run, mock) = Run::transport();
    mock.script(|_, _| Some(Reply::new(200, json!({ "id": "1", "name": "n" }))));
    (run, mock)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn multipart_has_text_json_and_files_and_a_changed_file_is_an_update() {
    let (run, mock) = with_one_object();
    let upload = |file: &str| {
        format!(
            r#"resource "transport_upload" "u" {{
              name = "n"; tags = ["a", "b"]; sizes = [1, 2]; options = {{ public = true }}
              file = {{ {file} }}; extras = [{{ content = "x\r\n--" }}]
            }}"#
        )
    };
    run.write(&upload(
        r#"filename = "a\"\r\n.jpg", content_base64 = "/wA=""#,
    ))
    .settle();
    assert_eq!(
        parts(&mock.last("POST")),
        [
            r#""extras"; filename="extras"|Content-Type: application/octet-stream||x|--|"#,
            r#""file"; filename="a%22%0D%0A.jpg"|Content-Type: image/jpeg||\xff\x00|"#,
            r#""name"||n|"#,
            r#""options"|Content-Type: application/json||{"public":true}|"#,
            r#""sizes"||1,2|"#,
            r#""tags"||a|"#,
            r#""tags"||b|"#,
        ]
    );

    run.write(&upload(r#"filename = "b.png", content = "new""#));
    assert_eq!(run.changes()["transport_upload.u"], json!(["update"]));
    assert!(!run.settle().contains("cannot be removed"));
    let sent = parts(&mock.last("PATCH"));
    assert_eq!(
        sent[1],
        r#""file"; filename="b.png"|Content-Type: image/png||new|"#
    );
}

#[test]
fn a_file_that_makes_no_sense_is_not_sent() {
    let (run, mock) = with_one_object();
    for (file, fault) in [
        (r#"filename = "a""#, "content_base64"),
        (
            r#"content = "a", content_base64 = "YQ==""#,
            "content_base64",
        ),
        (r#"content_base64 = "not base64!""#, "is not base64"),
        (
            r#"content = "a", content_type = "a/b\r\nX: y""#,
            "has a line break",
        ),
    ] {
        run.write(&format!(
            r#"resource "transport_upload" "u" {{ file = {{ {file} }} }}"#
        ))
        .apply_fails(&[fault]);
    }
    assert_eq!(mock.requests("").len(), 0);
}

#[test]
fn where_json_is_offered_too_only_a_file_needs_multipart() {
    let (run, mock) = with_one_object();
    run.write(r#"resource "transport_poster" "p" { name = "n" }"#)
        .settle();
    assert_eq!(mock.last("POST").body, r#"{"name":"n"}"#);
    run.write(r#"resource "transport_poster" "p" {; name = "n"; image = { content = "i" }; }"#)
        .settle();
    assert_eq!(
        parts(&mock.last("PATCH")),
        [
            r#""image"; filename="image"|Content-Type: application/octet-stream||i|"#,
            r#""name"||n|"#
        ]
    );
}

#[test]
fn a_hook_sends_and_receives_raw_bytes() {
    let (mut run, mock) = (Run::snapshot(TERRAFORM, "transport"), Mock::start());
    run.module.set("TRANSPORT_ENDPOINT", &mock.url);
    mock.script(|_, _| {
        Some(Reply::bytes(
            b"\xff\x00{\"id\": \"7\", \"name\": \"n\"}".to_vec(),
        ))
    });
    run.write(r#"resource "transport_blob" "b" { name = "n" }"#)
        .settle();
    let sent = mock.last("POST");
    assert_eq!(
        (sent.header("content-type"), &sent.bytes[..]),
        ("application/x-blob", &b"\xff\x00n"[..])
    );
    assert_eq!(run.attributes("transport_blob.b")["id"], "7");
}

#[test]
fn an_answer_is_decompressed_and_read_as_utf_8_whatever_its_label() {
    let (mut run, mock) = (Run::served_snapshot("lab"), Mock::start());
    run.module.set("LAB_ENDPOINT", &mock.url);
    let answer = |body: Vec<u8>| {
        mock.script(move |_, _| {
            let reply = Reply::bytes(body.clone()).header("Content-Encoding", "gzip");
            Some(reply.header("Content-Type", "application/json; charset=\"ISO-8859-1\""))
        });
    };
    answer(gzip(r#"[{"name": "Zoë"}]"#.as_bytes()));
    run.write(r#"data "lab_passes" "x" {}"#).apply();
    assert_eq!(run.attributes("lab_passes.x")["items"][0]["name"], "Zoë");
    assert_eq!(mock.last("GET").header("accept-encoding"), "gzip");

    answer(gzip(b"[{\"name\": \"Zo\xeb\"}]"));
    run.apply_fails(&["Byte 14 of the response body is not UTF-8"]);
    answer(gzip(b"[]")[..12].to_vec());
    run.apply_fails(&["The response's gzip data is damaged"]);
    answer(gzip(&[b' '; 1 << 20]).repeat(65));
    run.apply_fails(&["too large a response"]);
}

#[test]
fn a_weak_etag_is_sent_only_to_a_server_that_takes_nothing_else() {
    const WEAK: &str = "W/\"1\"";
    for (tag, accepted, sent) in [
        ("\"1\"", "\"1\"", &["\"1\""][..]),
        (WEAK, "", &[""]),
        (WEAK, "*", &["", "*"]),
        (WEAK, WEAK, &["", "*", WEAK]),
    ] {
        let (run, mock) = Run::transport();
        mock.script(move |request, store| {
            let mut plain = request.clone();
            plain.line = request.line.replace("/media/v2", "");
            Some(match request.header("if-match") {
                given if given == accepted || !request.line.starts_with("PUT") => {
                    store.serve(&plain).header("ETag", tag)
                }
                "" => Reply::new(428, "a condition is required"),
                _ => Reply::new(412, "it does not match"),
            })
        });
        for name in ["a", "b"] {
            run.write(&format!(
                r#"resource "transport_clip" "c" {{ name = "{name}" }}"#
            ))
            .apply();
        }
        let puts = mock.requests("PUT");
        assert_eq!(
            puts.iter()
                .map(|put| put.header("if-match"))
                .collect::<Vec<_>>(),
            sent
        );
    }
}

#[test]
fn an_update_that_lost_a_race_is_made_again_from_a_new_read() {
    let (run, mock) = Run::transport();
    let mut version = 1;
    mock.script(move |request, store| {
        let mut plain = request.clone();
        plain.line = request.line.replace("/media/v2", "");
        if request.line.starts_with("PUT") && request.repeat == 0 {
            store.objects.get_mut("/clips/1")?["theirs"] = true.into();
            version += 1;
            return Some(Reply::new(412, "it has changed"));
        }
        Some(
            store
                .serve(&plain)
                .header("ETag", &format!("\"{version}\"")),
        )
    });
    for name in ["a", "b"] {
        run.write(&format!(
            r#"resource "transport_clip" "c" {{ name = "{name}" }}"#
        ))
        .apply();
    }
    assert_eq!(mock.last("PUT").header("if-match"), "\"2\"");
    assert_eq!(
        mock.object("/clips/1"),
        json!({ "id": "1", "name": "b", "theirs": true })
    );
}

/// The provider `club` for this document, and a server whose one object shows only its id.
fn club(document: &str) -> (Run, Mock) {
    let (mut run, mock) = (Run::served(TERRAFORM, "club", document, ""), Mock::start());
    run.module.set("CLUB_ENDPOINT", &mock.url);
    mock.script(|_, _| Some(Reply::new(200, json!({ "id": "1" }))));
    (run, mock)
}

const CARDS: &str = "openapi: 3.0.3
info: { title: Club, version: '1' }
x-list: &list { type: array, items: { type: string } }
x-pair: &pair { properties: { x: { type: integer } } }
x-card: &card { '200': { content: { application/json: { schema: { properties: { id: { type: string } } } } } } }
paths:
  /cards/{id}: { get: { responses: *card }, delete: {} }
  /cards:
    post:
      parameters: [{ name: kind, in: query, required: true, schema: { type: string } }]
      responses: *card
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              properties:
                { kind: { type: string }, a: *list, b: *list, c: *list, d: *pair, e: *pair, f: *pair, g: *pair,
                  rows: { type: array, items: { required: [label], properties: { label: { type: string } } } } }
            encoding:
              a: { explode: false }
              b: { style: pipeDelimited }
              c: { style: form, explode: true }
              d: { style: deepObject }
              e: { explode: false }
              f: { explode: true }
              g: { contentType: application/json }
";

fn card(arguments: &str) -> String {
    format!(r#"resource "club_card" "c" {{; kind_parameter = "quick"; {arguments}; }}"#)
}

fn fields(request: &Request) -> Vec<String> {
    let pairs = url::form_urlencoded::parse(&request.bytes);
    let mut fields: Vec<_> = pairs
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    fields.sort();
    fields
}

#[test]
fn a_form_is_spelled_as_its_encoding_says_apart_from_a_parameter_of_the_same_name() {
    let (run, mock) = club(CARDS);
    run.write(&card(r#"a = ["1,2"]"#))
        .apply_fails(&[r#"An element of `a` contains ",""#]);
    assert_eq!(mock.requests("POST").len(), 0);

    let lists = ["a", "b", "c"].map(|name| format!("{name} = [1, 2]"));
    let objects = ["d", "e", "f", "g"].map(|name| format!("{name} = {{ x = 3 }}"));
    let arguments = format!(
        r#"kind = "gold"; {}; {}"#,
        lists.join("; "),
        objects.join("; ")
    );
    run.write(&card(&arguments)).apply();
    assert_eq!(
        fields(&mock.last("POST /cards?kind=quick")).join(" "),
        r#"a=1,2 b=1|2 c=1 c=2 d[x]=3 e=x,3 g={"x":3} kind=gold x=3"#
    );
}

#[test]
fn a_swagger_form_is_spelled_as_its_collection_format_says() {
    let (run, mock) = club(
        "swagger: '2.0'
info: { title: Club, version: '1' }
x-list: &list { in: formData, type: array, items: { type: string } }
x-card: &card { '200': { schema: { properties: { id: { type: string } } } } }
paths:
  /cards/{id}: { get: { responses: *card }, delete: {} }
  /cards:
    post:
      responses: *card
      parameters:
        - { <<: *list, name: a }
        - { <<: *list, name: b, collectionFormat: ssv }
        - { <<: *list, name: c, collectionFormat: multi }
        - { <<: *list, name: 'd[]' }
",
    );
    run.write(r#"resource "club_card" "c" {; a = [1, 2]; b = [1, 2]; c = [1, 2]; d = [1, 2]; }"#)
        .apply();
    assert_eq!(
        fields(&mock.last("POST")),
        ["a=1,2", "b=1 2", "c=1", "c=2", "d[]=1", "d[]=2"]
    );
}

#[test]
fn a_required_argument_that_is_null_is_refused_at_any_depth() {
    let (run, mock) = club(CARDS);
    run.write(r#"resource "club_card" "c" { kind_parameter = null }"#)
        .apply_fails(&["`kind_parameter` is required, so it cannot be null"]);
    run.write(&card(r#"rows = [{ label = "a" }, { label = null }]"#))
        .apply_fails(&["`rows[1].label` is required, so it cannot be null"]);
    // This null is not known until the apply.
    let late = card(r#"rows = [{ label = terraform_data.x.id == "" ? "a" : null }]"#);
    run.write(&format!(r#"resource "terraform_data" "x" {{}}; {late}"#))
        .apply_fails(&["`rows[0].label` is required"]);
    assert_eq!(mock.requests("").len(), 0);
}
