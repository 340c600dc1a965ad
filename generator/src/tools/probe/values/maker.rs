//! Makes up values for one argument. Names hold the marker, and addresses are those that are
//! reserved for examples.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use tfsmith_runtime::rest::judgement::random_key;

use super::harmless::{self, choices, may_be_an_id, scalar_rules};
use crate::base::names::singular;
use crate::base::words::last_word;
use crate::infer::prose::mentions;
use crate::output::sample::{Wanted, scalar};
use crate::spec::{Attribute, Flag, Type, Validator};
use crate::tools::probe::engine::switches;
use crate::tools::probe::marker::Marker;
use crate::tools::probe::words::{GREAT_CHOICE, HARMLESS_SUBJECT, NAMING, RELATION};

/// How many different values are tried for one argument.
const EDITIONS: usize = 3;
/// Neither sorted nor its reverse, so that any sorting shows.
const SHUFFLED: [usize; 3] = [1, 2, 0];
/// Formats and last words for which the documentation's examples have a fitting, harmless value.
const FORMED: [&str; 6] = ["date", "time", "byte", "decimal", "country", "currency"];
const DESCRIBED_FORMS: [(&str, &str); 8] = [
    ("cidr", "cidr"),
    ("ip_address", "ip"),
    ("email_address", "email"),
    ("url", "url"),
    ("host", "host"),
    ("hostname", "host"),
    ("domain_name", "host"),
    ("fqdn", "host"),
];

#[derive(Clone)]
pub struct ValueMaker {
    /// What the API has collections of.
    pub nouns: Arc<HashSet<String>>,
    pub marker: Marker,
}

impl ValueMaker {
    /// Values that a create which needs this scalar may be given, best first.
    pub fn required(&self, attribute: &Attribute) -> Vec<Json> {
        if may_be_an_id(attribute, &self.nouns) || harmless::needs_sampled_amount(attribute) {
            return Vec::new();
        }
        let wanted = wanted(attribute);
        let default = parsed(&attribute.server_default).filter(|value| {
            let is_modest = |text: &str| is_plain_word(text) && !GREAT_CHOICE.occurs_in(text);
            (attribute.has(Flag::Parameter) || !is_name(attribute))
                && value.as_str().is_none_or(is_modest)
        });
        let mut all = match wanted.of {
            Type::Bool => vec![switches::least(&attribute.name).into()],
            _ if choices(attribute).is_some() => default
                .into_iter()
                .chain(modest_choices(attribute))
                .collect(),
            Type::String => {
                let texts = self
                    .texts(attribute, 0)
                    .into_iter()
                    .chain(self.fallbacks(attribute));
                default.into_iter().chain(texts.map(Json::from)).collect()
            }
            _ => {
                // Another object may hold a number such as a priority.
                let editions = if harmless::is_slot(attribute) {
                    EDITIONS
                } else {
                    1
                };
                let numbers = (0..editions).map(|edition| made_up(&wanted, edition));
                default.into_iter().chain(numbers).collect()
            }
        };
        all.retain(|value| value != "" && wanted.accepts(value));
        all.dedup();
        all
    }

    /// Values for the key that a create chooses. A random one cannot be another object's.
    pub fn keys(&self, attribute: &Attribute) -> Vec<Json> {
        match attribute.format.as_deref() {
            Some("uuid") => vec![random_key().into()],
            _ if attribute.r#type != Type::String || choices(attribute).is_some() => {
                self.required(attribute)
            }
            _ => {
                let texts = self
                    .texts(attribute, 0)
                    .into_iter()
                    .chain(self.fallbacks(attribute));
                let is_valid = |value: &Json| wanted(attribute).accepts(value);
                texts.map(Json::from).filter(is_valid).collect()
            }
        }
    }

    /// A sample's name with the marker before it or after it, since either end may have a form.
    pub fn marked_samples(&self, attribute: &Attribute, sample: &str) -> Vec<Json> {
        let marker = self.marker.text();
        let texts = [format!("{marker}{sample}"), format!("{sample}{marker}")];
        let is_valid = |value: &Json| wanted(attribute).accepts(value);
        texts.into_iter().map(Json::from).filter(is_valid).collect()
    }

    /// A value other than those in `held`, for an argument that may be varied.
    pub fn other(&self, attribute: &Attribute, held: &[&Json]) -> Option<Json> {
        if may_be_an_id(attribute, &self.nouns) && !is_name(attribute) {
            return None;
        }
        let element = |edition| self.edition(attribute, edition);
        let list = |order: [usize; 3], start: usize| {
            let mut items: Vec<_> = order
                .into_iter()
                .filter_map(|n| element(start + n))
                .collect();
            items.dedup();
            let longest = attribute.validators.iter().find_map(|rule| match rule {
                Validator::MaxLength(length) => Some(*length as usize),
                _ => None,
            });
            items.truncate(longest.unwrap_or(usize::MAX));
            (!items.is_empty()).then(|| items.into())
        };
        let value = |edition| match &attribute.r#type {
            Type::List(inner) | Type::Set(inner) if **inner == Type::String => {
                list(SHUFFLED, edition)
            }
            Type::Map(inner) if **inner == Type::String => {
                Some(json!({ "tfsmith": element(edition)? }))
            }
            of if of.element().is_some() => None,
            _ => element(edition),
        };
        (0..EDITIONS)
            .filter_map(value)
            .find(|value| !held.contains(&value))
    }

    fn edition(&self, attribute: &Attribute, edition: usize) -> Option<Json> {
        let wanted = wanted(attribute);
        match wanted.of {
            _ if choices(attribute).is_some() => modest_choices(attribute).nth(edition),
            Type::String => {
                let mut texts = self.texts(attribute, edition).into_iter().map(Json::from);
                texts.find(|text| wanted.accepts(text))
            }
            _ => Some(made_up(&wanted, edition)).filter(|value| wanted.accepts(value)),
        }
    }

    /// One text in each of the forms that the server might want.
    fn texts(&self, attribute: &Attribute, edition: usize) -> Vec<String> {
        let (name, number) = (singular(&attribute.name), edition + 1);
        let suffix = self.suffix(attribute, edition);
        let long = format!("{}{suffix}", self.marker.text());
        let short = format!("{}{}", self.marker.short_text(), &suffix[..1]);
        let example = parsed(&attribute.example).unwrap_or_default();
        let example = example.as_str().or(example[0].as_str()).unwrap_or_default();
        let hints = [
            attribute.format.as_deref(),
            Some(last_word(name.trim_end_matches("_address"))),
            form_of(example),
            attribute
                .server_default
                .as_ref()
                .and_then(|text| text.contains("/0\"").then_some("cidr")),
            described_form(attribute),
        ];
        let mut hints = Vec::from_iter(hints.into_iter().flatten());
        // A bare `address` is a host, unless something says more.
        hints.sort_by_key(|hint| *hint == "address");
        let address = hints.iter().find_map(|&hint| {
            Some(match hint {
                "email" | "mail" => vec![format!("{long}@example.com")],
                "uri" | "url" | "endpoint" | "website" | "homepage" | "link" => {
                    vec![format!("https://{long}.invalid/")]
                }
                "hostname" | "host" | "domain" | "fqdn" | "address" => {
                    vec![format!("{long}.invalid"), format!("{long}.example.com")]
                }
                "ipv4" | "ip" => vec![format!("192.0.2.{number}")],
                "ipv6" => vec![format!("2001:db8::{number}")],
                // A block of one host is what servers respell.
                "cidr" | "subnet" => vec![format!("192.0.2.{number}/32"), "192.0.2.0/24".into()],
                "phone" => vec![format!("+1202555010{number}")],
                _ => return None,
            })
        });
        let is_formed = hints.iter().any(|hint| FORMED.contains(hint));
        let formed = made_up(&wanted(attribute), edition);
        match (address, formed.as_str()) {
            (Some(texts), _) => texts,
            _ if harmless::is_duration(attribute) => {
                let seconds = number * 3600;
                vec![
                    format!("{number}h"),
                    format!("{seconds}s"),
                    format!("PT{number}H"),
                    seconds.to_string(),
                ]
            }
            (_, Some(text))
                if is_formed || HARMLESS_SUBJECT.ends(&name) && !text.starts_with("example") =>
            {
                vec![text.to_owned()]
            }
            // A secret must not follow from the object's name, which others can see.
            _ if attribute.has(Flag::Sensitive) => {
                let random = [Marker::random(), Marker::random()];
                vec![format!("Aa1-{}-{}", random[0].text(), random[1].tag())]
            }
            _ => {
                let unmarked = self.marker.short_text();
                let upper = [long.to_uppercase(), short.to_uppercase()];
                [long, short, unmarked].into_iter().chain(upper).collect()
            }
        }
    }

    /// What a create is given where no marked text fits, or the server has refused one.
    fn fallbacks(&self, attribute: &Attribute) -> Vec<String> {
        let tag = self.marker.tag();
        let random = [tag, &tag[..3]].map(|text| [text.to_owned(), text.to_uppercase()]);
        let is_valid = |text: &String| wanted(attribute).accepts(&text.as_str().into());
        let is_unmarkable = !self.texts(attribute, 0).iter().any(is_valid);
        let random = random.into_iter().flatten().filter(|_| is_unmarkable);
        if is_name(attribute) {
            return random.collect();
        }
        // The document's example may name something real, unless it is a colour or the like.
        let is_harmless = HARMLESS_SUBJECT.ends(&singular(&attribute.name));
        let example = parsed(&attribute.example).filter(|_| is_harmless);
        let by_pattern = Some(made_up(&wanted(attribute), 0)).filter(|_| is_unmarkable);
        let words = example.into_iter().chain(by_pattern).filter_map(|value| {
            let text = value
                .as_str()
                .filter(|text| is_plain_word(text) && !GREAT_CHOICE.occurs_in(text))?;
            let is_word = text.contains(char::is_alphabetic) && !text.starts_with("example");
            is_word.then(|| text.to_owned())
        });
        let may_be_real = RELATION.occurs_in(&attribute.name) || harmless::is_weighty(attribute);
        let forms = [("duration", "1h"), ("cidr", "192.0.2.0/24")].into_iter();
        let forms = forms.filter(|(word, _)| mentions(&attribute.description, word));
        let forms = forms.map(|(_, text)| text.to_owned());
        let words = words.filter(|_| !may_be_real && !attribute.has(Flag::Sensitive));
        words.chain(random).chain(forms).collect()
    }

    /// Letters that tell the edition and the argument, so that a response which has the text shows
    /// where it came from. Names are all alike, since a server may want them to agree.
    fn suffix(&self, attribute: &Attribute, edition: usize) -> String {
        let letter = |number: usize| char::from(b'a' + (number % 23) as u8);
        if is_name(attribute) {
            return letter(edition).into();
        }
        let bytes = attribute.name.bytes();
        let sum = bytes.fold(0, |sum, byte| (sum * 31 + usize::from(byte)) % (23 * 23));
        [edition, sum / 23, sum].map(letter).iter().collect()
    }
}

/// Whether a text has nothing that would make it an address.
fn is_plain_word(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_#".contains(c))
}

fn is_name(attribute: &Attribute) -> bool {
    NAMING.ends(&singular(&attribute.name)) || attribute.has(Flag::Parameter)
}

fn wanted(attribute: &Attribute) -> Wanted<'_> {
    Wanted {
        owner: "",
        name: &attribute.name,
        of: attribute.r#type.innermost(),
        format: attribute.format.as_deref(),
        rules: scalar_rules(attribute),
    }
}

fn made_up(wanted: &Wanted, edition: usize) -> Json {
    scalar(wanted, std::iter::empty(), edition)
}

fn modest_choices(attribute: &Attribute) -> impl Iterator<Item = Json> {
    let is_text = *attribute.r#type.innermost() == Type::String;
    let typed = move |choice: &String| match is_text {
        true => Some(choice.as_str().into()),
        false => choice.parse().ok(),
    };
    harmless::modest_choices(attribute)
        .into_iter()
        .filter_map(typed)
}

pub fn parsed(text: &Option<String>) -> Option<Json> {
    text.as_ref()?.parse().ok()
}

/// The kind of address that a description starts by naming, as in "The host name of the relay".
fn described_form(attribute: &Attribute) -> Option<&'static str> {
    let start = Vec::from_iter(attribute.description.split_whitespace().take(5)).join(" ");
    let is_text =
        is_name(attribute) || harmless::is_descriptive(attribute) || attribute.has(Flag::Sensitive);
    let mut forms = DESCRIBED_FORMS.into_iter().filter(|_| !is_text);
    forms.find_map(|(term, form)| mentions(&start, term).then_some(form))
}

/// The kind of address that the document's example is. The example itself may be somebody's.
fn form_of(example: &str) -> Option<&'static str> {
    let (host, length) = example.split_once('/').unwrap_or((example, ""));
    match host.parse() {
        Ok(IpAddr::V6(_)) => Some("ipv6"),
        Ok(_) if length.is_empty() => Some("ip"),
        Ok(_) => Some("cidr"),
        Err(_) if example.starts_with("http") && example.contains("://") => Some("url"),
        Err(_) => example.contains('@').then_some("email"),
    }
}
