//! The endpoint and the security schemes.

use crate::support::Rule;

#[test]
fn first_server() {
    Rule("first_server")
        .check(
            r#"pets; raw: {servers: [{url: "https://api.example.com/v1"}]}"#,
            r#"provider.endpoint: "https://api.example.com/v1""#,
        )
        .near_miss("raw: {servers: [{url: /v1}]}");
}

#[test]
fn http_scheme() {
    Rule("http_scheme")
        .check(
            "pets; raw: {components: {securitySchemes: {main: {type: http, scheme: basic}}}}",
            "scheme.main: basic",
        )
        .near_miss("raw: {components: {securitySchemes: {main: {scheme: digest}}}}");
}

#[test]
fn key_after_stated_word() {
    Rule("key_after_stated_word").check("pets; raw: {components: {securitySchemes: {main: {type: apiKey, in: header, name: Authorization, description: Send Token <key>}}}}", r#"scheme.main: {"key":{"setting":"api_key","place":"header","name":"Authorization","prefix":"Token "}}"#).near_miss("raw: {components: {securitySchemes: {main: {name: X-Key}}}}");
}

#[test]
fn api_key() {
    Rule("api_key").check("pets; raw: {components: {securitySchemes: {main: {type: apiKey, in: query, name: key}}}}", r#"scheme.main: {"key":{"setting":"api_key","place":"query","name":"key","prefix":""}}"#).near_miss("raw: {components: {securitySchemes: {main: {type: http, scheme: bearer}}}}");
}

#[test]
fn oauth2() {
    Rule("oauth2").check("pets; raw: {components: {securitySchemes: {main: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}}}}", r#"scheme.main: {"oauth2":{"token_url":"/token"}}"#).near_miss("raw: {components: {securitySchemes: {main: {type: http, scheme: bearer}}}}");
}

#[test]
fn assumed_bearer() {
    Rule("assumed_bearer").check("pets", r#"scheme.bearer: {"key":{"setting":"token","place":"header","name":"Authorization","prefix":"Bearer "}}"#).near_miss("raw: {components: {securitySchemes: {main: {type: http, scheme: basic}}}}");
}
