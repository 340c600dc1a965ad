//! Words for secrets. The names themselves are in the runtime, which needs them too.

use tfsmith_runtime::secret_names::{self, Secrecy, secrecy};

use crate::base::memo::Memo;
use crate::base::words::Words;

pub const SECRET: Words = Words(secret_names::CERTAIN);
pub const UNMISTAKABLE_SECRET: Words = Words(secret_names::UNMISTAKABLE);
pub const CARRIER: Words = Words(secret_names::FORMS);
pub const KEY: Words = Words(&["key"]);
/// In a token, the half that gives access.
pub const SECRET_ID: Words = Words(&["secret_id"]);
pub const TOKEN: Words = Words(&["token"]);
/// A secret if only a create's response shows it.
pub const SHOWN_ONCE: Words = Words(&["key", "value", "code", "plaintext"]);
/// The end of an extension that marks a secret.
pub const SECRET_MARK: Words = Words(&["sensitive", "secret", "encrypted"]);
pub const ADDRESS: Words = Words(&["uri", "url", "string"]);
/// An object that says how to connect.
pub const CONNECTION: Words = Words(&[
    "connection",
    "connection_info",
    "connection_details",
    "connection_pool",
]);
pub const CALLED_CONNECTION: Words =
    Words(&["connection_string", "connection_uri", "uri_for_connecting"]);
/// The end of a name that leaves it to the description to say what the value is.
pub const VAGUE: Words = Words(&[
    "key", "keys", "key_alt", "value", "code", "data", "content", "contents", "pem", "seed",
    "config",
]);
/// In a description's first sentence.
pub const CALLED_SECRET: Words = Words(&[
    "private_key",
    "secret_key",
    "client_key",
    "api_key",
    "integration_key",
    "service_key",
    "as_secret",
    "a_secret",
    "shared_secret",
    "password",
    "kubeconfig",
]);
/// Anywhere in a description.
pub const KEPT_SECRET: Words = Words(&[
    "secret_value",
    "sensitive_value",
    "will_be_encrypted",
    "keep_it_secret",
    "keep_this_secret",
    "kept_secret",
    "shown_once",
    "only_shown_once",
    "shown_only_once",
    "only_returned_once",
    "returned_only_once",
]);
/// Words which show that a description is of where a secret is kept, and not of the secret itself.
pub const POINTER: Words = Words(&[
    "name",
    "id",
    "identifier",
    "path",
    "file",
    "field",
    "label",
    "reference",
    "whether",
    "configuration",
]);
pub const PUBLIC: Words = Words(&["public", "publishable"]);
/// A `key` that is one of these is the public half.
pub const PUBLIC_KIND_OF_KEY: Words = Words(&["public", "ssh", "gpg", "pgp", "deploy"]);
pub const PUBLIC_KEY: Words = Words(&[
    "public_key",
    "public_keys",
    "publishable_key",
    "public_key_pem",
    "authorized_keys",
]);
pub const AMOUNT: Words = Words(&["count", "total", "max", "min", "num", "size", "limit"]);
/// The end of a name whose value is no secret, even if responses never show it.
pub const NOT_SECRET: Words = Words(&[
    "id",
    "ids",
    "name",
    "names",
    "description",
    "title",
    "label",
    "labels",
    "tags",
    "ip",
    "ip_address",
    "host",
    "hostname",
    "port",
    "email",
    "region",
    "zone",
    "type",
    "format",
    "version",
    "date",
    "at",
]);
pub const PASSWORD: Words = Words(&["password"]);
/// What a sign-in gives, besides secrets.
pub const SESSION: Words = Words(&["key", "session", "session_id"]);
pub const REFRESH: Words = Words(&["refresh"]);
/// What goes before a key in `Authorization`, as documents spell it.
pub const KEY_PREFIX: Words = Words(&["Bearer", "Token", "token", "ApiKey", "Api-Key"]);
pub const BEARER: Words = Words(&["bearer"]);

/// How surely a name in snake_case is that of a secret. `owner` names the object around it.
pub fn secrecy_in(name: &str, owner: &str) -> Secrecy {
    // A secret's own payload, as in `secret.value`.
    let is_payload = name.split('_').all(|word| CARRIER.occurs_in(word));
    thread_local!(static KNOWN: Memo<Secrecy> = Memo::new(secrecy));
    KNOWN.with(|known| known.get(if is_payload { owner } else { name }))
}

pub fn is_secret(name: &str, owner: &str) -> bool {
    secrecy_in(name, owner) == Secrecy::Certain
}

/// Whether any words of a name are those of a secret, as in `secret_id`.
pub fn mentions_secret(name: &str) -> bool {
    let name = crate::base::names::snake(name);
    let mut beginnings = name.match_indices('_').map(|(end, _)| &name[..end]);
    is_secret(&name, "") || beginnings.any(|words| is_secret(words, ""))
}

/// Whether an output of a sign-in, or of a call that issues a token, is that token.
pub fn is_credential(name: &str) -> bool {
    is_secret(name, "") && !PASSWORD.occurs_in(name) || SESSION.is(name)
}

#[cfg(test)]
mod tests {
    use super::is_secret;

    #[test]
    fn a_payload_is_as_secret_as_the_object_around_it() {
        assert!(is_secret("value", "repo_secret"));
        assert!(is_secret("sealed_value", "repo_secret") && !is_secret("raw_value", "metric"));
    }
}
