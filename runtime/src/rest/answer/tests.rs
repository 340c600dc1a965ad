use super::*;
use crate::rest::table::Gone;

const FIELDS: &[Field] = &[
    Field::computed("id", Kind::String),
    Field::required("name", Kind::String),
    Field::computed("status", Kind::String),
    Field::optional("region", Kind::String),
];
const PLAIN: Operation = Operation::new("GET", "/disks/{id}");
const JSON: Operation = PLAIN
    .answers(Media::Json)
    .not_found(Media::Json)
    .not_found_has(&["code"]);
const PAGE: &str = "<!DOCTYPE html><html><body>Welcome</body></html>";

fn response(status: u16, body: &str) -> Response {
    let head = http::Response::builder().status(status).body(()).unwrap();
    let mut response = Response::new("GET /disks/1", false, head.into_parts().0, body.into());
    response.url = "https://api.test/disks/1".into();
    response
}

fn expected(purpose: Purpose, operation: &Operation) -> Expected<'_> {
    Expected {
        purpose,
        operation,
        fields: FIELDS,
        key: &["id"],
        status: None,
    }
}

#[track_caller]
fn check(expected: Expected, status: u16, own: &[&str], doubted: &[&str]) {
    for body in own {
        assert_eq!(expected.doubt(&response(status, body)), None, "{body}");
    }
    for body in doubted {
        assert!(expected.doubt(&response(status, body)).is_some(), "{body}");
    }
}

#[test]
fn a_404_is_the_apis_unless_it_is_unlike_the_documented_one() {
    let gateway = r#"{"message":"no Route matched"}"#;
    for status in [404, 410] {
        let read = |operation| expected(Purpose::Read, operation);
        let xml = "<?xml version=\"1.0\"?><Error/>";
        check(
            read(&PLAIN),
            status,
            &["", "no such disk", gateway],
            &[PAGE, xml],
        );
        check(
            read(&JSON),
            status,
            &["", r#"{"code":4}"#],
            &[PAGE, "404 page not found", gateway],
        );
        check(
            read(&const { PLAIN.not_found(Media::Markup) }),
            status,
            &[PAGE],
            &[],
        );
    }
}

#[test]
fn a_404_from_another_place_is_in_doubt_unless_a_hook_vouches_for_it() {
    let read = expected(Purpose::Read, &PLAIN);
    let mut missing = response(404, "");
    missing.redirected_from = Some("https://api.test/v1/disks/1/".into());
    assert_eq!(read.doubt(&missing), None);
    missing.url = "https://api.test/portal".into();
    assert!(read.doubt(&missing).is_some());
    (missing.redirected_from, missing.is_elsewhere) = (None, true);
    missing.doubt = read.doubt(&missing);
    assert!(!says_gone(&missing, &[Gone::Status(404)]));
    missing.set_status(404);
    assert_eq!(read.doubt(&missing), None);
}

#[test]
fn a_read_must_show_the_object_which_may_itself_have_failed() {
    let own = [
        r#"{"id":"1","name":"a"}"#,
        r#"{"id":"1"}"#,
        r#"{"id":"1","name":"a","status":"error"}"#,
        r#"{"id":"1","name":"a","status":"error","message":"the disk broke"}"#,
        r#"{"region":"north","errors":["the disk broke"]}"#,
    ];
    let doubted = [
        PAGE,
        "{}",
        r#"{"status":"error"}"#,
        r#"{"status":"maintenance"}"#,
        r#"{"id":"1","status":"error","message":"down"}"#,
        r#"{"id":"unauthorized","message":"Unable to authenticate you"}"#,
        r#"{"name":"Unavailable","message":"down","code":503}"#,
        r#"{"success":false,"result":null}"#,
        r#"{"portal":"guest"}"#,
    ];
    check(expected(Purpose::Read, &JSON), 200, &own, &doubted);
}

#[test]
fn a_write_may_answer_with_anything_but_an_error_or_a_gateways_words() {
    let own = [
        "",
        "{}",
        "OK",
        "k17",
        "Disk created successfully",
        r#"{"message":"Maintenance window created"}"#,
        r#"{"code":0,"msg":"好"}"#,
        r#"{"success":true,"errors":[],"error":{"code":0,"message":""}}"#,
        r#"{"job_id":"7"}"#,
        r#"{"disk":{"name":"a"}}"#,
    ];
    let refusals = [
        PAGE,
        "Please sign in",
        r#"{"message":"Please log in"}"#,
        r#"{"ok":false}"#,
        r#"{"error":{"code":503}}"#,
        r#"{"errors":[{"detail":"no"}]}"#,
        r#"{"status":"error","request_id":"r1"}"#,
    ];
    let strange = [r#"{"portal":"guest"}"#, "Welcome to the network"];
    check(
        expected(Purpose::Write, &JSON),
        200,
        &own,
        &[&refusals[..], &strange].concat(),
    );
    check(
        expected(Purpose::Effect, &PLAIN),
        200,
        &[&own[..], &strange].concat(),
        &refusals,
    );
    check(expected(Purpose::Write, &JSON), 201, &[PAGE], &[]);
}

#[test]
fn a_poll_must_speak_of_the_job() {
    let own = [
        "",
        r#"{"status":"running","errors":2}"#,
        r#"{"status":"failed","message":"no room"}"#,
        r#"{"id":"j1","status":"error","error":{"code":"full"},"progress":40}"#,
        r#"{"done":true,"error":{"code":8}}"#,
    ];
    let doubted = [
        PAGE,
        r#"{"status":"error","message":"down"}"#,
        r#"{"message":"Hello"}"#,
    ];
    check(Expected::JOB, 200, &own, &doubted);
}

#[test]
fn a_gone_line_settles_a_doubt() {
    for (status, body, sign) in [
        (404, PAGE, Gone::Status(404)),
        (
            200,
            r#"{"error":"no such disk"}"#,
            Gone::Message("no such disk"),
        ),
        (
            200,
            r#"{"status":"deleted"}"#,
            Gone::Field(&["status"], "deleted"),
        ),
        (200, "{}", Gone::Empty),
    ] {
        let mut answer = response(status, body);
        answer.doubt = expected(Purpose::Read, &JSON).doubt(&answer);
        assert!(!says_gone(&answer, &[]), "{body}");
        assert!(says_gone(&answer, &[sign]), "{body}");
    }
    assert!(says_gone(&response(403, "{}"), &[Gone::Status(403)]));
    assert!(!says_gone(&response(403, PAGE), &[Gone::Status(403)]));
    let sign = [Gone::Refusal(400, "not found")];
    let body = r#"{"message":"not found"}"#;
    assert!(says_gone(&response(400, body), &sign));
    assert!(!says_gone(&response(401, body), &sign));
}

#[test]
fn values_are_counted_outside_strings() {
    let text = br#"[{"a":"[,\",{"},[1,2],3]"#;
    assert_eq!(
        (wire::count_values(text, 1), wire::count_values(text, 9)),
        (3, 6)
    );
}
