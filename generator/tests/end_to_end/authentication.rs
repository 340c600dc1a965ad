use serde_json::json;
use xtask::pki::Authority;
use xtask::tools::TERRAFORM;

use crate::support::Run;
use crate::support::mock::{Mock, Reply};
use crate::support::tls;

const PASSES: &str = r#"data "lab_passes" "x" {}"#;

#[test]
fn each_operation_gets_the_credentials_that_it_asks_for() {
    let (run, mock) = Run::lab();
    mock.script(|request, _| {
        (request.line != "GET /passes").then(|| Reply::new(200, json!({ "id": "1" })))
    });
    run.write(&format!(
        r#"provider "lab" {{; token = "t"; api_key = "h"; query = "q&"; cookie = "c"; username = "u"; password = "p"; headers = {{ X-Team = "red" }}; }}
        data "lab_open" "x" {{}}; data "lab_guarded" "x" {{}}; {PASSES}"#
    ))
    .apply();
    assert_eq!(mock.last("GET /passes").header("authorization"), "Bearer t");
    assert_eq!(
        ["authorization", "x-team"].map(|name| mock.last("GET /open").header(name).to_owned()),
        ["", "red"]
    );
    let guarded = mock.last("GET /guarded?key=q%26");
    assert_eq!(
        ["authorization", "x-key", "cookie"].map(|name| guarded.header(name)),
        ["Basic dTpw", "h", "session=c"]
    );
}

#[test]
fn an_oauth2_token_is_shared_and_renewed_when_refused() {
    // The second token has a lifetime of 0, which is none.
    let (run, mock) = Run::lab();
    mock.script(
        |request, _| match (&*request.line, request.header("authorization")) {
            ("POST /token", _) => Some(Reply::new(
                200,
                json!({ "access_token": format!("t{}", request.repeat), "expires_in": 3600 * (1 - request.repeat) }),
            )),
            (_, "Bearer t0") => Some(Reply::new(401, "revoked")),
            _ => None,
        },
    );
    run.write(r#"provider "lab" {; client_id = "i"; client_secret = "s"; scopes = ["a", "b"]; }; data "lab_passes" "x" { count = 8 }"#).apply();
    assert_eq!(mock.requests("POST /token").len(), 2);
    assert_eq!(
        mock.last("POST /token").json(),
        json!({ "grant_type": "client_credentials", "scope": "a b" })
    );
}

#[test]
fn credentials_do_not_follow_a_link_to_another_origin() {
    let ((run, mock), other) = (Run::lab(), Mock::start());
    other.script(|request, _| {
        request
            .line
            .contains("job")
            .then(|| Reply::new(200, json!({ "status": "done", "resource_id": "1" })))
    });
    let url = other.url.clone();
    mock.script(move |request, store| match &*request.line {
        "GET /passes" => Some(Reply::new(302, "").header("Location", &format!("{url}/moved"))),
        "GET /by-page" => {
            Some(Reply::new(200, json!([{}])).header("Link", &format!("<{url}/next>; rel=next")))
        }
        "POST /widgets" => {
            store.serve(request);
            Some(Reply::new(202, "").header("Location", &format!("{url}/job")))
        }
        _ => None,
    });
    let provider = r#"provider "lab" {; token = "s3cret"; signer = "s3cret"; headers = { X-Team = "s3cret" }; }"#;
    // What a stranger is shown does not count as the list.
    run.write(&format!("{provider}; {PASSES}"))
        .apply_fails(&["another origin"]);
    run.write(&format!(
        r#"{provider}; data "lab_by_page" "x" {{}}; resource "lab_widget" "w" {{ name = "a" }}"#
    ))
    .apply();
    for line in ["GET /moved", "GET /next", "GET /job"] {
        assert!(
            !format!("{:?}", other.last(line)).contains("s3cret"),
            "{line}"
        );
    }
}

#[test]
fn a_private_ca_and_a_client_certificate_are_settings() {
    let authority = Authority::new().unwrap();
    let mock = Mock::listen(Some(tls::server(&authority, true)));
    let mut run = Run::lab_in(TERRAFORM, &mock);
    run.module
        .set("LAB_ENDPOINT", &mock.url.replace("http", "https"));
    run.write(PASSES)
        .apply_fails(&["could not set up TLS", "ca_certificate"]);
    let (certificate, key) = authority.issue().unwrap();
    run.file("ca.pem", &authority.certificate().pem());
    run.module.set("LAB_CA_CERTIFICATE", "ca.pem");
    run.module.set("LAB_CLIENT_CERTIFICATE", &certificate.pem());
    run.module.set("LAB_CLIENT_KEY", &key.serialize_pem());
    run.apply();
    assert_eq!(mock.requests("GET /passes").len(), 1);
}

#[test]
fn the_usual_variables_choose_a_proxy() {
    let authority = Authority::new().unwrap();
    let proxy = Mock::listen(Some(tls::server(&authority, false)));
    for (scheme, variable, line) in [
        ("http", "HTTP_PROXY", "GET http://api.invalid/passes"),
        ("https", "HTTPS_PROXY", "CONNECT api.invalid:443"),
    ] {
        let mut run = Run::lab_in(TERRAFORM, &proxy);
        run.module
            .set("LAB_ENDPOINT", &format!("{scheme}://api.invalid"));
        run.module
            .set("LAB_CA_CERTIFICATE", &authority.certificate().pem());
        run.module
            .set(variable, &proxy.url.replace("://", "://u:p@"));
        run.write(PASSES).apply();
        assert_eq!(proxy.last(line).header("proxy-authorization"), "Basic dTpw");
    }
}
