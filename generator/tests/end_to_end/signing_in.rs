//! OAuth2's grants and OpenID Connect discovery, with no hook.

use serde_json::{Value as Json, json};

use crate::support::Run;
use crate::support::mock::{Mock, Reply};

const USER: &str = r#"username = "ann"; password = "p&ss word""#;

fn configuration(settings: &str) -> String {
    format!(
        r#"provider "transport" {{; {settings}; }}; resource "transport_poster" "p" {{ count = 4 }}"#
    )
}

fn token(access: &str) -> Option<Reply> {
    Some(Reply::new(
        200,
        json!({ "access_token": access, "refresh_token": format!("after-{access}") }),
    ))
}

fn refusal(code: &str) -> Option<Reply> {
    Some(Reply::new(400, json!({ "error": code })))
}

fn forms(mock: &Mock, line: &str) -> Vec<Json> {
    mock.requests(line)
        .iter()
        .map(|request| request.json())
        .collect()
}

/// The document's token URL is on its own server, so reaching the mock shows that it followed.
#[test]
fn a_password_is_sent_once_with_the_scopes_that_the_document_needs() {
    let (run, mock) = Run::transport();
    mock.script(|request, _| token("first").filter(|_| request.line == "POST /oauth/token"));
    let more = r#"client_id = "cli"; audience = "api"; token_parameters = { tenant = "red" }"#;
    run.write(&configuration(&format!("{USER}; {more}")))
        .apply();
    let expected = json!({
        "grant_type": "password", "username": "ann", "password": "p&ss word", "scope": "read write",
        "client_id": "cli", "audience": "api", "tenant": "red",
    });
    assert_eq!(forms(&mock, "POST /oauth"), [expected]);
    assert_eq!(mock.last("POST /oauth").header("authorization"), "");
    assert_eq!(
        mock.last("POST /posters").header("authorization"),
        "Bearer first"
    );
}

#[test]
fn a_refused_token_is_refreshed_and_a_refused_refresh_signs_in_again() {
    for (is_refreshed, sign_ins) in [(true, 1), (false, 2)] {
        let (run, mock) = Run::transport();
        mock.script(
            move |request, _| match (&*request.line, request.header("authorization")) {
                ("POST /oauth/token", _) => token(&format!("token{}", request.repeat)),
                ("POST /refresh", _) if is_refreshed => token("fresh"),
                ("POST /refresh", _) => refusal("invalid_grant"),
                (_, "Bearer token0") => Some(Reply::new(401, "expired")),
                _ => None,
            },
        );
        run.write(&configuration(USER)).apply();
        let refresh = json!({ "grant_type": "refresh_token", "refresh_token": "after-token0" });
        assert_eq!(forms(&mock, "POST /refresh"), [refresh]);
        assert_eq!(mock.requests("POST /oauth").len(), sign_ins);
    }
}

#[test]
fn a_configured_refresh_token_gives_way_to_its_successor() {
    let (run, mock) = Run::transport();
    mock.script(
        |request, _| match (&*request.line, request.header("authorization")) {
            ("POST /refresh", _) => token(&format!("token{}", request.repeat)),
            (_, "Bearer token0") => Some(Reply::new(401, "expired")),
            _ => None,
        },
    );
    let settings = r#"refresh_token = "mine"; client_id = "i"; client_secret = "s""#;
    run.write(&configuration(settings)).apply();
    let sent = forms(&mock, "POST /refresh")
        .into_iter()
        .map(|mut form| form["refresh_token"].take());
    assert_eq!(sent.collect::<Vec<_>>(), ["mine", "after-token0"]);
    assert_eq!(
        mock.last("POST /refresh").header("authorization"),
        "Basic aTpz"
    );
}

#[test]
fn a_wrong_password_is_tried_once_and_never_shown() {
    let (run, mock) = Run::transport();
    mock.script(|request, _| {
        Some(Reply::new(
            400,
            json!({ "error": "invalid_grant", "error_description": request.body }),
        ))
    });
    let settings = format!(r#"{USER}; client_id = "i"; client_secret = "s""#);
    let text = run
        .write(&configuration(&settings))
        .apply_fails(&["invalid_grant"]);
    assert!(!text.contains("p%26ss"), "{text}");
    assert_eq!(mock.requests("").len(), 1);
}

#[test]
fn only_the_documents_scopes_are_dropped_for_a_client_that_lacks_them() {
    let (run, mock) = Run::transport();
    mock.script(|request, _| match &*request.line {
        "POST /oauth/token" if request.body.contains("scope") => refusal("invalid_scope"),
        "POST /oauth/token" => token("narrow"),
        _ => None,
    });
    run.write(&configuration(&format!(r#"{USER}; scopes = ["admin"]"#)))
        .apply_fails(&["invalid_scope"]);
    assert_eq!(mock.requests("").len(), 1);
    run.write(&configuration(USER)).apply();
    assert_eq!(
        mock.last("POST /posters").header("authorization"),
        "Bearer narrow"
    );
}

#[test]
fn a_configured_token_wins() {
    for token in [
        r#"token = "mine""#,
        r#"headers = { Authorization = "Bearer mine" }"#,
    ] {
        let (run, mock) = Run::transport();
        run.write(&configuration(&format!("{USER}; {token}")))
            .apply();
        assert_eq!(mock.requests("POST /oauth").len(), 0);
        assert_eq!(
            mock.last("POST /posters").header("authorization"),
            "Bearer mine"
        );
    }
}

#[test]
fn openid_connect_finds_the_token_endpoint_and_how_it_takes_a_secret() {
    let ((run, mock), issuer) = (Run::transport(), Mock::start());
    issuer.script(|_, _| token("found"));
    let metadata = |name: Json| {
        json!({
            "issuer": name,
            "token_endpoint": format!("{}/issue", issuer.url),
            "token_endpoint_auth_methods_supported": ["client_secret_post"],
        })
    };
    let announce = |metadata: Json| {
        mock.script(move |request, _| match &*request.line {
            "GET /.well-known/openid-configuration" => Some(Reply::new(200, &metadata)),
            _ => Some(Reply::new(200, json!({ "id": "1" }))),
        });
    };
    run.write(r#"provider "transport" {; client_id = "i"; client_secret = "s"; }; data "transport_report" "r" { id = "1" }"#);
    for other in [
        json!(issuer.url),
        json!(format!("{}/tenant", mock.url)),
        Json::Null,
    ] {
        announce(metadata(other));
        run.apply_fails(&["not the issuer that the provider asked", "`token_url`"]);
    }
    assert_eq!(issuer.requests("").len(), 0);
    announce(metadata(json!(mock.url)));
    run.apply();
    let expected = json!({ "grant_type": "client_credentials", "scope": "openid", "client_id": "i", "client_secret": "s" });
    assert_eq!(forms(&issuer, "POST /issue"), [expected]);
    assert_eq!(
        mock.last("GET /reports/1").header("authorization"),
        "Bearer found"
    );
}
