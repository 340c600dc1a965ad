use serde_json::json;

use super::*;

fn knowing(value: serde_json::Value) -> Secrets {
    let mut secrets = Secrets::new();
    for name in ["pin", "signing_seed", "value"] {
        secrets.fields.add(name);
    }
    secrets
        .values
        .add_all(&Value::from(&value), &secrets.fields);
    secrets
}

/// `#` stands for the mark in `expected`.
#[track_caller]
fn check(secrets: &Secrets, text: &str, expected: &str) {
    let redacted = secrets.redact(text);
    assert_eq!(redacted.replace(MARK, "#"), expected);
    assert_eq!(secrets.redact(&redacted), redacted);
}

#[test]
fn a_secret_is_hidden_however_it_is_escaped() {
    let secrets = knowing(json!("o'w l&<x>/\"é\\n🦉"));
    for spelling in [
        r#"o'w l&<x>/"é\n🦉"#,
        r#"o'w l&<x>\/\"\u00e9\\n\ud83e\udd89"#,
        r#"o\u0027w l\u0026\u003Cx\u003E/\"é\\n🦉"#,
        r#"o'w l&<x>/\\\"\\u00e9\\\\n\\ud83e\\udd89"#,
        r#"o\'w l&<x>/"\xe9\\n\U0001f989"#,
        r#"o\'w l&<x>/"\xc3\xa9\\n\xf0\x9f\xa6\x89"#,
        r#"o'w l&<x>/\"\303\251\\n\u{1f989}"#,
        r"o&#x27;w l&amp;&lt;x&gt;&#47;&quot;&eacute;\n🦉",
        r"o&#39;w l&amp;&lt;x&gt;/\&quot;é\\n🦉",
        "o%27w%20l%26%3Cx%3E/%22%C3%A9%5Cn%F0%9F%A6%89",
        "o'w+l%26%3cx%3e%2f%22%c3%a9%5cn%f0%9f%a6%89",
        "o'w%2520l%2526<x>/%2522é%255Cn🦉",
        r#"o''w l&<x>/"é\n🦉"#,
        r#"O'W L&<X>/"é\N🦉"#,
    ] {
        check(
            &secrets,
            &format!("no: {spelling} is weak"),
            "no: # is weak",
        );
    }
}

#[test]
fn a_secret_is_hidden_in_base64_and_hex_and_out_of_them() {
    let secrets = knowing(json!(["marmot?9", "c3RvYXQtMTI="]));
    for spelling in [
        "bWFybW90Pzk=",
        "YW5uOm1hcm1vdD85",
        "6d61726d6f743f39",
        "stoat-12",
    ] {
        check(&secrets, &format!("got {spelling}."), "got #.");
    }
    check(&secrets, "got YW5uOm90aGVy.", "got YW5uOm90aGVy.");
}

#[test]
fn part_of_a_long_secret_is_hidden() {
    let key = "-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG\n-----END KEY-----";
    let secrets = knowing(json!(["abcdefghijklmnopqrstuvwxyz", key]));
    check(&secrets, "'abcdefghij...rstuvwxyz'", "'#...#'");
    check(&secrets, "bad line MIIEvQIBADANBgkqhkiG", "bad line #");
    let padding = ".".repeat(LONGEST_TEXT - 12);
    let long = secrets.redact(&format!("{padding}abcdefghijklmnopqrstuvwxyz"));
    assert_eq!(long, format!("{padding}{MARK}…"));
}

#[test]
fn a_number_is_hidden_however_it_is_printed() {
    let secrets = knowing(json!([50817264, 404, 7]));
    for spelling in ["50817264", "5.0817264e+07", "5.0817264E7", "50,817,264"] {
        check(&secrets, &format!("{spelling} is taken"), "# is taken");
    }
    check(&secrets, "508172640 is taken", "508172640 is taken");
    check(&secrets, "404 Not Found: no 404", "404 Not Found: no #");
    check(
        &secrets,
        "pin 7 ('7') needs 7 digits",
        "pin # ('#') needs 7 digits",
    );
}

#[test]
fn plain_settings_beside_secrets_garble_nothing() {
    let secrets = knowing(json!({
        "X-Version": "1",
        "X-Limit": "100",
        "X-Debug": "true",
        "Accept": "application/json",
        "X-Api-Key": "k3y",
        "X-Acme": "wolverine",
        "Authorization": "Bearer pine-marten",
        "Cookie": "a=1; session=polecat",
        "document": r#"{"retries": 2, "pin": 4821}"#,
    }));
    let plain = r#"must be 1 or more, "1" or 2, under 100, true, and application/json"#;
    check(&secrets, plain, plain);
    check(
        &secrets,
        "k3y wolverine pine-marten polecat 4821",
        "# # # # #",
    );
}

#[test]
fn another_objects_secret_fields_are_hidden() {
    let secrets = knowing(json!(null));
    for (text, expected) in [
        (
            r#"{"id":2,"password":"a\"b"}"#,
            r##"{"id":2,"password":"#"}"##,
        ),
        (r#"{"signingSeed": "red fox"}"#, r##"{"signingSeed": "#"}"##),
        (r#"{"pin":12,"size":12}"#, r#"{"pin":#,"size":12}"#),
        (
            r#""{\"db_password\": \"x\"}""#,
            r##""{\"db_password\": \"#\"}""##,
        ),
        (
            r#"{"credentials":{"a":["}"]},"b":1}"#,
            r#"{"credentials":#,"b":1}"#,
        ),
        (
            r#"{"name":"b","value":"vole"}"#,
            r##"{"name":"b","value":"#"}"##,
        ),
        ("{'client_secret': 'vole'}", "{'client_secret': '#'}"),
        ("User(api_key='vole', age=3)", "User(api_key='#', age=3)"),
        ("{Name:b Password:vole}", "{Name:b Password:#}"),
        ("?access_token=vole&page=2", "?access_token=#&page=2"),
        ("<Password>vole</Password>", "<Password>#</Password>"),
        ("name: b\npassword: vole9\n", "name: b\npassword: #\n"),
        ("&quot;pin&quot;: 12}", "&quot;pin&quot;: #}"),
    ] {
        check(&secrets, text, expected);
    }
}

#[test]
fn complaints_about_a_secret_field_are_kept() {
    let secrets = knowing(json!(null));
    for text in [
        r#"{"password":["Dieses Passwort ist zu kurz."]}"#,
        r#"{"errors":{"password":"is too short","token":"required"}}"#,
        r#"{"password":{"message":"must have a digit"}}"#,
        r#"{"field":"age","value":-1}"#,
        r#"{"password":null,"token":"","secret":false,"token_url":"https://a"}"#,
        "password: 8 characters are the least",
        "invalid token: signature mismatch",
        "POST /oauth/token: 400",
        "`password` is not set",
    ] {
        check(&secrets, text, text);
    }
}

#[test]
fn no_text_makes_redaction_panic() {
    let secrets = knowing(json!(["é", "s", "éééééééééé", "12345678"]));
    let pieces: Vec<_> = r#"\ \u d83e \x c3 % &# ; é password " ' : = { [ ] < > … u{ + éééé"#
        .split(' ')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2_000 {
        let text: String = (0..12)
            .filter_map(|_| random.choice(&pieces))
            .copied()
            .collect();
        assert!(!secrets.redact(&text).contains("éééééééééé"), "{text}");
    }
}
