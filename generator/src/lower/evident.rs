//! What a name makes evident, where documents do not say it.

const LONGEST_DESCRIPTION: usize = 600;

/// Whether a snake_case name is that of a secret.
pub fn is_secret(name: &str, owner: &str) -> bool {
    const SECRETS: [&str; 14] = [
        "password",
        "passwd",
        "pwd",
        "passphrase",
        "passcode",
        "secret",
        "token",
        "apikey",
        "credential",
        "credentials",
        "psk",
        "authorization",
        "dsn",
        "jwt",
    ];
    const KINDS_OF_KEY: [&str; 14] = [
        "api",
        "private",
        "secret",
        "signing",
        "encryption",
        "access",
        "auth",
        "license",
        "licence",
        "master",
        "shared",
        "preshared",
        "client",
        "account",
    ];
    const CARRIERS: [&str; 10] = [
        "value", "data", "text", "string", "hash", "header", "pem", "json", "plain", "base64",
    ];
    let mut words: Vec<_> = name.split('_').map(crate::base::names::singular).collect();
    // A secret's own payload, as in `secret.value`.
    if words.iter().all(|word| CARRIERS.contains(&&**word)) {
        return !owner.is_empty() && is_secret(owner, "");
    }
    if name.ends_with("connection_string") {
        return true;
    }
    while words
        .pop_if(|word| CARRIERS.contains(&&**word) || word.chars().all(|c| c.is_ascii_digit()))
        .is_some()
    {}
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [
            ..,
            "page" | "next" | "continuation" | "sync" | "idempotency",
            "token",
        ] => false,
        [.., kind, "key"] => KINDS_OF_KEY.contains(kind),
        [.., last] => SECRETS
            .iter()
            .any(|secret| last == secret || secret.len() > 5 && last.ends_with(secret)),
        [] => false,
    }
}

/// Whether an output of a sign-in, or of a call that issues a token, is that token.
pub fn is_credential(name: &str) -> bool {
    is_secret(name, "") && !name.contains("password")
        || ["key", "session", "session_id"].contains(&name)
}

/// Whether a value that only a create's response shows is likely to be a credential.
pub fn is_secret_if_shown_once(name: &str) -> bool {
    ["key", "value", "code", "plaintext"]
        .iter()
        .any(|word| name.ends_with(word))
}

pub fn is_creation_time(name: &str) -> bool {
    let has = |words: &[&str]| name.split('_').any(|own| words.contains(&own));
    has(&["created", "inserted"])
        || has(&["creation", "create"]) && has(&["time", "timestamp", "date"])
}

/// Whether the server sets it, even where a schema for both directions requires it.
pub fn is_assigned(name: &str) -> bool {
    name == "id" || name == "updated_at" || is_creation_time(name)
}

/// Whether a description has a sentence to say that the server alone sets the value.
pub fn is_stated_output(description: &str) -> bool {
    let mut sentences = description.split(['.', '\n']).map(str::trim);
    sentences.any(|sentence| {
        ["read-only", "read only", "output only"]
            .iter()
            .any(|words| sentence.eq_ignore_ascii_case(words))
    })
}

/// Whether an output is what the server checks to see that an update is based on its last answer.
pub fn is_revision(name: &str) -> bool {
    ["version", "etag", "revision", "fingerprint"]
        .iter()
        .any(|word| name.ends_with(word))
}

/// Whether a name says only that this is the object's payload.
pub fn is_payload(name: &str) -> bool {
    ["value", "data", "content", "contents", "text"].contains(&name)
}

/// Whether a computed attribute of the resource itself is an identifier that never changes.
pub fn is_identifier(name: &str, resource: &str) -> bool {
    let bare = name
        .strip_suffix("_id")
        .is_some_and(|noun| resource == noun || resource.ends_with(&format!("_{noun}")));
    bare || [
        "id", "uuid", "uid", "guid", "sid", "pk", "arn", "urn", "node_id",
    ]
    .contains(&name)
}

/// Whether a query parameter shapes a response or a call, and is no property of the object.
pub fn is_presentation(name: &str) -> bool {
    const NAMES: [&str; 18] = [
        "fields",
        "expand",
        "include",
        "exclude",
        "embed",
        "select",
        "format",
        "pretty",
        "view",
        "callback",
        "dryrun",
        "validateonly",
        "wait",
        "timeout",
        "watch",
        "async",
        "force",
        "verbose",
    ];
    NAMES.contains(&&*crate::base::names::squash(name))
}

/// A description's first paragraph, of a bounded length and without control characters.
pub fn description(text: &str) -> String {
    let paragraph = text.trim().split("\n\n").next().unwrap_or_default();
    let words = paragraph
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    let mut text = String::with_capacity(paragraph.len().min(LONGEST_DESCRIPTION) + 1);
    for word in words {
        if text.len() + word.len() > LONGEST_DESCRIPTION {
            text.extend(
                word.chars()
                    .take(LONGEST_DESCRIPTION / 3)
                    .filter(|_| word.len() > LONGEST_DESCRIPTION),
            );
            text.push('…');
            break;
        }
        text.push_str(word);
        text.push(' ');
    }
    text.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::is_secret;

    #[test]
    fn secrets_are_told_from_names_that_only_mention_them() {
        for name in [
            "password",
            "db_password",
            "client_secret",
            "secret_access_key",
            "private_key_pem",
            "api_keys",
            "token_value",
            "adminpassword",
        ] {
            assert!(is_secret(name, "server"), "{name}");
        }
        for name in [
            "token_url",
            "secret_name",
            "password_policy",
            "public_key",
            "next_page_token",
            "key",
            "value",
            "token_id",
        ] {
            assert!(!is_secret(name, "server"), "{name}");
        }
        assert!(is_secret("value", "repo_secret"));
    }
}
