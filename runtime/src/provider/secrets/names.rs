//! The names that secrets have. The generator marks attributes as sensitive by these words, and the
//! runtime uses them for what no schema describes: a server's messages and undeclared properties.

use std::collections::HashSet;
use std::sync::LazyLock;

/// How surely a name is that of a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    /// Nothing suggests it, as in `token_url`.
    None,
    /// It is some kind of key, such as `sort_key`. That is enough only to recognise a mask.
    Possible,
    /// It is a secret unless it identifies its object, as `application_key` might.
    Likely,
    /// It is a secret wherever it stands, as `password` is.
    Certain,
}

/// The endings of names that are [`Secrecy::Certain`].
pub const CERTAIN: &[&str] = &[
    "password",
    "passwd",
    "pwd",
    "passphrase",
    "passcode",
    "secret",
    "token",
    "credential",
    "psk",
    "authorization",
    "dsn",
    "jwt",
    "connection_string",
    "api_key",
    "private_key",
    "secret_key",
    "signing_key",
    "encryption_key",
    "access_key",
    "auth_key",
    "license_key",
    "licence_key",
    "master_key",
    "shared_key",
    "preshared_key",
    "client_key",
    "account_key",
];

/// The endings of names that are [`Secrecy::Likely`].
const LIKELY: &[&str] = &[
    // Passwords and codes
    "pw",
    "pass",
    "pin",
    "pin_code",
    "pass_code",
    "pass_phrase",
    "otp",
    "otp_seed",
    "totp_seed",
    "mnemonic",
    "seed_phrase",
    "recovery_code",
    "backup_code",
    "auth_code",
    "authorization_code",
    "access_code",
    "salt",
    "snmp_community",
    "community_string",
    "cvv",
    "cvc",
    "card_number",
    // What a request signs in with
    "auth",
    "basic_auth",
    "bearer",
    "cookie",
    "creds",
    "sas",
    "shared_access_signature",
    "client_assertion",
    // Files
    "kubeconfig",
    "kube_config",
    "keytab",
    "pkcs12",
    "p12",
    "pfx",
    "keystore",
    "service_account_json",
    "dockerconfigjson",
    "docker_config_json",
    "htpasswd",
    "key_json",
    "key_pem",
    "key_material",
    // Keys
    "setup_key",
    "integration_key",
    "service_key",
    "admin_key",
    "root_key",
    "tls_key",
    "ssl_key",
    "cert_key",
    "certificate_key",
    "ca_key",
    "server_key",
    "hmac_key",
    "aes_key",
    "symmetric_key",
    "decryption_key",
    "unseal_key",
    "activation_key",
    "enrollment_key",
    "enrolment_key",
    "registration_key",
    "join_key",
    "recovery_key",
    "stream_key",
    "ingest_key",
    "ingestion_key",
    "insert_key",
    "write_key",
    "application_key",
    "app_key",
    "consumer_key",
    "subscription_key",
    "developer_key",
    "sdk_key",
    "mobile_key",
    "agent_key",
    "session_key",
    "storage_key",
    "security_key",
    "webhook_key",
    "sas_key",
    "psk_key",
    "wpa_key",
    "priv_key",
    "full_key",
    "plain_key",
    "plaintext_key",
    // Addresses that hold a password or a signature
    "connection_uri",
    "connection_url",
    "conn_string",
    "conn_str",
    "database_url",
    "database_uri",
    "db_url",
    "db_uri",
    "jdbc_url",
    "uri_params",
    "presigned_url",
    "signed_url",
    "sas_url",
    "sas_uri",
    "incoming_webhook_url",
];

/// These end no ordinary word, so they count when run together too, as in `adminpassword`.
pub const UNMISTAKABLE: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "credential",
    "authorization",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
];

/// The form that a value comes in, after the word for what it is, as in `private_key_pem`.
pub const FORMS: &[&str] = &[
    "value",
    "data",
    "text",
    "string",
    "hash",
    "header",
    "pem",
    "json",
    "plain",
    "base64",
    "b64",
    "hex",
    "content",
    "encrypted",
    "sealed",
    "plaintext",
    "raw",
    "confirmation",
];

/// Tokens that give no access.
const HARMLESS_TOKENS: &[&str] = &[
    "pagetoken",
    "nexttoken",
    "continuationtoken",
    "synctoken",
    "idempotencytoken",
];

/// How surely `name` is that of a secret, in any case and with any separators.
pub fn secrecy(name: &str) -> Secrecy {
    let words = words(name);
    let mut rest = &words[..];
    let mut found = Secrecy::None;
    while let Some((last, before)) = rest.split_last() {
        found = found.max(secrecy_of_ending(rest));
        if !FORMS.contains(&singular(last)) && !last.bytes().all(|byte| byte.is_ascii_digit()) {
            break;
        }
        rest = before;
    }
    let is_public = words
        .iter()
        .any(|word| word == "public" || word == "publishable");
    match found {
        Secrecy::Likely if is_public => Secrecy::Possible,
        _ => found,
    }
}

fn secrecy_of_ending(words: &[String]) -> Secrecy {
    let whole = words.concat();
    static LISTED: LazyLock<[HashSet<String>; 2]> = LazyLock::new(|| {
        [CERTAIN, LIKELY].map(|terms| terms.iter().map(|term| term.replace('_', "")).collect())
    });
    let [certain, likely] = &*LISTED;
    let is_listed = |terms: &HashSet<String>| {
        let mut start = 0;
        words.iter().any(|word| {
            let ending = &whole[start..];
            start += word.len();
            terms.contains(ending) || terms.contains(singular(ending))
        })
    };
    let stem = singular(&whole).trim_end_matches(|c: char| c.is_ascii_digit());
    if HARMLESS_TOKENS.iter().any(|term| stem.ends_with(term)) {
        Secrecy::None
    } else if is_listed(certain) || UNMISTAKABLE.iter().any(|term| stem.ends_with(term)) {
        Secrecy::Certain
    } else if is_listed(likely) || stem.ends_with("token") {
        Secrecy::Likely
    } else if stem.ends_with("key") {
        Secrecy::Possible
    } else {
        Secrecy::None
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// The last words of a name, in lower case. A server chooses how long a name is, and no term is long.
fn words(name: &str) -> Vec<String> {
    const MOST_WORDS: usize = 8;
    let (mut words, mut previous) = (Vec::<String>::new(), '_');
    for character in name.chars() {
        let starts_word =
            !previous.is_alphanumeric() || character.is_uppercase() && !previous.is_uppercase();
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if !starts_word => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        previous = character;
    }
    words.split_off(words.len().saturating_sub(MOST_WORDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_names_that_only_mention_them() {
        for (expected, names) in [
            (
                Secrecy::Certain,
                "password db_password adminpassword password2 clientSecret secret_access_key \
                 X-API-Key APIKey private_key_pem api_keys token_value db_connection_string \
                 password_confirmation credentials_json",
            ),
            (
                Secrecy::Likely,
                "service_account_json bind_pw auth_header sas_url mobileKey smtp_pass Set-Cookie \
                 accesstoken recovery_codes tls_key_pem kubeconfig_raw .dockerconfigjson SASUrl",
            ),
            (Secrecy::Possible, "key sort_key public_key public_key_pem"),
            (
                Secrecy::None,
                "token_url secret_name password_policy next_page_token nextPageToken value token_id \
                 service_account bypass compass passes auth_type author header url spin 1",
            ),
        ] {
            for name in names.split_whitespace() {
                assert_eq!(secrecy(name), expected, "{name}");
            }
        }
    }
}
