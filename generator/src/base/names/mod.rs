//! Every name that tfsmith makes, in Terraform and in Rust, and how collisions are settled.

mod inflection;

use std::collections::HashSet;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
pub use inflection::{plural, singular};

use super::memo::Memo;

/// Terraform takes these for itself at the top of a block. `timeouts` is the runtime's.
pub const RESERVED_IN_RESOURCE: [&str; 9] = [
    "count",
    "for_each",
    "provider",
    "depends_on",
    "lifecycle",
    "locals",
    "connection",
    "provisioner",
    "timeouts",
];
pub const RESERVED_IN_PROVIDER: [&str; 8] = [
    "alias",
    "version",
    "count",
    "for_each",
    "depends_on",
    "source",
    "lifecycle",
    "locals",
];

pub fn reserved_in_data_source() -> &'static [&'static str] {
    &RESERVED_IN_RESOURCE[..6]
}

/// Type names become file names.
const LONGEST: usize = 100;

/// Lower-case ASCII words joined by underscores; empty if `text` has no letter or digit. It is cut
/// short to a length that suits a name.
pub fn snake(text: &str) -> String {
    if is_type_name(text) {
        return text.to_owned();
    }
    let mut name = snake_text(text);
    name.truncate(LONGEST);
    name.trim_end_matches('_').to_owned()
}

/// The same for a sentence, whose last words count too.
pub fn snake_text(text: &str) -> String {
    thread_local!(static KNOWN: Memo<String> = Memo::new(join_words));
    KNOWN.with(|known| known.get(text))
}

fn join_words(text: &str) -> String {
    let mut text = if text.is_ascii() {
        text.to_owned()
    } else {
        deunicode::deunicode(text)
    };
    // Left to itself, heck splits these after their first capital.
    for (mixed, word) in [
        ("IPv", "Ipv"),
        ("OAuth", "Oauth"),
        ("iSCSI", "Iscsi"),
        ("GraphQL", "Graphql"),
        ("MySQL", "Mysql"),
        ("PostgreSQL", "Postgresql"),
    ] {
        if text.contains(mixed) {
            text = text.replace(mixed, word);
        }
    }
    // The `s` of a plural acronym, as in `externalIPs`, starts no word.
    let mut bytes = text.into_bytes();
    for index in 2..bytes.len() {
        let ends_word = bytes
            .get(index + 1)
            .is_none_or(|next| !next.is_ascii_lowercase());
        if bytes[index] == b's'
            && ends_word
            && bytes[index - 2..index].iter().all(u8::is_ascii_uppercase)
        {
            bytes[index] = b'S';
        }
    }
    String::from_utf8_lossy(&bytes).to_snake_case()
}

/// The words of a name, in the singular.
pub fn words(name: &str) -> Vec<String> {
    let name = snake(name);
    let words = name.split('_').filter(|word| !word.is_empty());
    words.map(singular).collect()
}

pub use tfsmith_runtime::text::squash;

pub fn attribute(wire: &str) -> String {
    let name = match (wire.as_bytes(), snake(wire)) {
        ([b'+', b'0'..=b'9', ..], name) => format!("plus_{name}"),
        ([b'-', b'0'..=b'9', ..], name) => format!("minus_{name}"),
        (_, name) if name.is_empty() => "field".to_owned(),
        (_, name) => name,
    };
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{name}")
    } else {
        name
    }
}

/// The name that HashiCorp's generator gives: punctuation and leading digits are dropped, and only a
/// capital after a small letter starts a word.
pub fn hashicorp_attribute(wire: &str) -> String {
    let mut name = String::new();
    let kept = wire
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '_')
        .skip_while(char::is_ascii_digit);
    kept.fold('_', |previous, c| {
        name.extend((previous.is_ascii_lowercase() && c.is_ascii_uppercase()).then_some('_'));
        name.push(c.to_ascii_lowercase());
        c
    });
    if is_attribute_name(&name) {
        name
    } else {
        attribute(wire)
    }
}

/// A root attribute's name, prefixed with its owner's if Terraform reserves it.
pub fn unreserved(name: &str, owner: &str, reserved: &[&str]) -> String {
    if reserved.contains(&name) {
        attribute(&format!("{owner}_{name}"))
    } else {
        name.to_owned()
    }
}

/// The names in use in one scope.
#[derive(Default)]
pub struct Taken(HashSet<String>);

impl Taken {
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn reserve(&mut self, name: &str) {
        self.0.insert(name.to_owned());
    }

    /// `name`, or if that is in use, `name_2`, `name_3` and so on.
    pub fn claim(&mut self, name: &str) -> String {
        self.claim_as(|number| {
            if number == 1 {
                name.to_owned()
            } else {
                format!("{name}_{number}")
            }
        })
    }

    fn claim_as(&mut self, candidate: impl Fn(usize) -> String) -> String {
        (1..)
            .map(candidate)
            .find(|name| self.0.insert(name.clone()))
            .unwrap_or_default()
    }

    /// A Rust type name that hides nothing which generated code or a hook's stub uses.
    pub fn claim_rust_type(&mut self, name: &str) -> String {
        const USED: [&str; 16] = [
            "Self",
            "String",
            "Vec",
            "Option",
            "Result",
            "Box",
            "Attr",
            "Maybe",
            "Number",
            "View",
            "BTreeMap",
            "Hooks",
            "Call",
            "Context",
            "Transforms",
            "Outcome",
        ];
        let name = match name.to_upper_camel_case() {
            name if name.starts_with(|c: char| c.is_ascii_digit()) => format!("Model{name}"),
            name if USED.contains(&&*name) => format!("{name}Model"),
            name => name,
        };
        self.claim_as(|number| {
            if number == 1 {
                name.clone()
            } else {
                format!("{name}{number}")
            }
        })
    }
}

impl<S: Into<String>> FromIterator<S> for Taken {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }
}

/// A name for a provider, from its API's title.
pub fn provider(title: &str) -> Option<String> {
    let filler = |word: &&str| {
        [
            "the",
            "api",
            "apis",
            "rest",
            "http",
            "open",
            "openapi",
            "swagger",
            "public",
            "reference",
        ]
        .contains(word)
            || is_version(word)
    };
    let words = deunicode::deunicode(title).to_lowercase();
    let words = words
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty() && !filler(word));
    Some(words.take(2).collect::<String>()).filter(|name| provider_name_fault(name).is_none())
}

/// `v1`, `v2beta1`, `3` or `2010_04_01`.
pub fn is_version(word: &str) -> bool {
    let is_number = word.chars().all(|c| c.is_ascii_digit() || c == '_');
    is_number
        || word
            .strip_prefix('v')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// The variable in the environment that a setting falls back to.
pub fn variable(provider: &str, setting: &str) -> String {
    format!("{provider}_{setting}")
        .to_uppercase()
        .replace('-', "_")
}

pub fn default_address(provider: &str) -> String {
    format!("terraform.local/local/{provider}")
}

pub fn provider_name_fault(name: &str) -> Option<String> {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let valid = name.split('-').all(is_word)
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.len() < 64;
    let reserved =
        name == "terraform" || name.starts_with("terraform-") || name.starts_with("opentofu-");
    (!valid || reserved).then(|| format!("`{name}` cannot name a provider: a name has lower-case letters and digits, starts with a letter, and does not start with `terraform-`"))
}

pub fn is_type_name(name: &str) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_word = |word: &[u8]| !word.is_empty() && word.iter().all(is_plain);
    name.len() <= 2 * LONGEST && name.as_bytes().split(|byte| *byte == b'_').all(is_word)
}

pub fn is_attribute_name(name: &str) -> bool {
    is_type_name(name.strip_prefix('_').unwrap_or(name))
        && !name.starts_with(|c: char| c.is_ascii_digit())
}

/// A type's module and file name: no keyword, and nothing that Windows keeps for a device.
pub fn rust_module(name: &str) -> String {
    let is_device = ["con", "prn", "aux", "nul"].contains(&name)
        || name.len() == 4
            && ["com", "lpt"].contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()));
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{name}")
    } else if is_device
        || ["gen", "try", "provider", "data_sources"].contains(&name)
        || syn::parse_str::<syn::Ident>(name).is_err()
    {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

pub fn rust_constant(name: &str) -> String {
    let constant = name.to_shouty_snake_case();
    if name.starts_with(|c: char| !c.is_ascii_lowercase()) {
        format!("_{constant}")
    } else {
        constant
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_property_gets_a_valid_name() {
        for (wire, name) in [
            ("displayName", "display_name"),
            ("HTTPServerURL", "http_server_url"),
            ("externalIPs", "external_ips"),
            ("IPv6Address", "ipv6_address"),
            ("OAuth2Client", "oauth2_client"),
            ("2fa", "_2fa"),
            ("+1", "plus_1"),
            ("-1", "minus_1"),
            ("größe", "grosse"),
            ("名前", "ming_qian"),
            ("@odata.type", "odata_type"),
            ("$", "field"),
            ("../../etc", "etc"),
            ("", "field"),
        ] {
            assert_eq!(attribute(wire), name);
            assert!(is_attribute_name(name));
        }
    }

    #[test]
    fn only_a_plural_loses_its_s() {
        for word in [
            "sys",
            "atlas",
            "prometheus",
            "nexus",
            "dbaas",
            "external_thanos",
        ] {
            assert_eq!(singular(word), word);
        }
        for one in [
            "cpu",
            "sku",
            "submenu",
            "warehouse",
            "clause",
            "db",
            "api",
            "schema",
        ] {
            assert_eq!(singular(&format!("{one}s")), one);
        }
        assert_eq!(
            [singular("atlases"), singular("nexuses")],
            ["atlas", "nexus"]
        );
    }

    #[test]
    fn singular_and_plural_agree() {
        for (one, many) in [
            ("order", "orders"),
            ("policy", "policies"),
            ("api_key", "api_keys"),
            ("ip_address", "ip_addresses"),
            ("status", "statuses"),
            ("alias", "aliases"),
            ("database", "databases"),
            ("release", "releases"),
            ("cache", "caches"),
            ("branch", "branches"),
            ("prefix", "prefixes"),
            ("person", "people"),
            ("api", "apis"),
            ("cookie", "cookies"),
            ("warehouse", "warehouses"),
            ("sku", "skus"),
            ("series", "series"),
            ("index", "indexes"),
        ] {
            assert_eq!(
                (singular(many), singular(one), plural(one)),
                (one.into(), one.into(), many.into())
            );
        }
    }

    #[test]
    fn modules_avoid_keywords_and_devices() {
        let modules =
            ["type", "self", "mod", "gen", "nul", "com1", "2fa", "order"].map(rust_module);
        assert_eq!(
            modules,
            [
                "type_", "self_", "mod_", "gen_", "nul_", "com1_", "_2fa", "order"
            ]
        );
    }
}
