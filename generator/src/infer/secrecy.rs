//! The signs that a schema describes a secret, or has one somewhere inside.

use std::collections::HashSet;
use std::rc::Rc;

use tfsmith_runtime::secret_names::Secrecy;

use super::rule::Inference;
use super::vocabulary::{
    ADDRESS, AMOUNT, CALLED_CONNECTION, CALLED_SECRET, CONNECTION, KEPT_SECRET, KEY, NOT_SECRET,
    POINTER, PUBLIC, PUBLIC_KEY, SECRET_ID, SECRET_MARK, TOKEN, VAGUE, is_secret, secrecy_in,
};
use crate::base::memo::Memo;
use crate::base::names;
use crate::base::words::{Words, last_word};
use crate::openapi::load;
use crate::openapi::normalise::{Api, Form, Handle, Schema};

/// A property, with its name and that of the object around it in snake_case.
pub struct Named<'a, 'd> {
    pub name: &'a str,
    pub owner: &'a str,
    pub schema: &'a Schema<'d>,
}

pub fn is_password(schema: &Schema) -> bool {
    schema.format.as_deref() == Some("password")
}

pub fn is_marked(schema: &Schema) -> bool {
    let keys = schema.node.and_then(|node| node.as_object());
    let mut keys = keys.into_iter().flatten();
    keys.any(|(key, value)| *value == true && key.starts_with("x-") && SECRET_MARK.ends(key))
}

/// Whether a name that ends in "token" is that of a number.
pub fn counts_tokens<'a, 'd: 'a>(
    name: &str,
    mut schemas: impl Iterator<Item = &'a Schema<'d>>,
) -> bool {
    let is_number = |schema: &Schema| {
        let format = schema.format.as_deref().unwrap_or_default();
        format.trim_start_matches('u').starts_with("int") || format == "decimal"
    };
    TOKEN.occurs_in(last_word(name))
        && (name.ends_with("_per_token")
            || !TOKEN.ends(name) && (AMOUNT.occurs_in(name) || schemas.any(is_number)))
}

pub fn is_credential(
    Named {
        name,
        owner,
        schema,
    }: &Named,
) -> bool {
    // A stored secret's `key` is its name, where an API key's is the secret.
    let is_a_key = |owner: &str| {
        (KEY.ends(owner) || TOKEN.ends(owner)) && secrecy_in(owner, "") >= Secrecy::Likely
    };
    secrecy_in(name, owner) == Secrecy::Likely && !counts_tokens(name, [*schema].into_iter())
        || KEY.is(name) && is_a_key(owner)
        // Elsewhere it is the id of a stored secret.
        || SECRET_ID.is(name) && TOKEN.ends(owner)
}

pub fn is_connection(named: &Named) -> bool {
    let Named { name, owner, .. } = named;
    // A connection may also be one to an identity provider, with a `redirect_uri`.
    let is_its_address =
        *name == "uri" || last_word(name) == "uri" && last_word(owner) != "connection";
    is_its_address && CONNECTION.ends(owner)
        || !named.schema.description.is_empty()
            && ADDRESS.ends(name)
            && has_phrase(&opening(named.schema.description), &CALLED_CONNECTION)
}

/// Only a name that says little is open to this. Any other would have to be a secret's itself.
pub fn is_described(Named { name, schema, .. }: &Named) -> bool {
    if schema.description.is_empty() || !VAGUE.ends(name) || PUBLIC_KEY.ends(name) {
        return false;
    }
    thread_local!(static KNOWN: Memo<bool> = Memo::new(describes_secret));
    KNOWN.with(|known| known.get(schema.description))
}

fn describes_secret(description: &str) -> bool {
    let opening = opening(description);
    let first = |phrases: &Words| {
        phrases
            .iter()
            .filter_map(|phrase| find(&opening, phrase))
            .min()
    };
    // "The name of the secret" and "The public key for this private key" are about something else.
    let is_called = first(&CALLED_SECRET).is_some_and(|at| {
        let mut others = [&POINTER, &PUBLIC].into_iter().filter_map(first);
        others.all(|other| other > at)
    });
    is_called || has_phrase(&words(description), &KEPT_SECRET)
}

pub fn has_secret_example(named: &Named) -> bool {
    let Some(example) = named.schema.example.and_then(|value| value.as_str()) else {
        return false;
    };
    let has_password = example.split_once("://").is_some_and(|(_, rest)| {
        let authority = rest.split('/').next().unwrap_or(rest);
        let user = authority.rsplit_once('@');
        user.is_some_and(|(user, _)| user.contains(':'))
    });
    has_password
        || example.contains("PRIVATE KEY-----")
        || example.contains("****") && VAGUE.is(named.name)
}

/// Text as its words in lower case, each between underscores.
fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    format!("_{}_", words.join("_").to_lowercase())
}

/// The words of a description's first sentence.
fn opening(text: &str) -> String {
    words(text.split(". ").next().unwrap_or(text))
}

fn find(words: &str, phrase: &str) -> Option<usize> {
    // Asking first is much quicker than building the pattern.
    words
        .contains(phrase)
        .then(|| words.find(&format!("_{phrase}_")))?
}

fn has_phrase(words: &str, phrases: &Words) -> bool {
    phrases.iter().any(|phrase| find(words, phrase).is_some())
}

/// Whether a value of this schema may hold a secret, at any depth and in any alternative. What is
/// write-only counts only in a value that `is_sent`.
pub fn holds_secret<'d>(inference: &Inference<'d>, whole: &Rc<Schema<'d>>, is_sent: bool) -> bool {
    let key = |schema: &Rc<Schema<'d>>| (Rc::as_ptr(schema).addr(), is_sent);
    let mut known = inference.secret_holders.borrow_mut();
    let (mut seen, mut left) = (HashSet::from([key(whole)]), vec![(whole.clone(), "")]);
    let mut clean = Vec::new();
    while let Some((schema, owner)) = left.pop() {
        let is_secret = match known.get(&key(&schema)) {
            Some((_, false)) => continue,
            Some((_, true)) => true,
            None => parts(inference.api, &schema).iter().any(|(name, handle)| {
                let part = inference.api.schema(handle);
                if part.write_only && !is_sent {
                    return false;
                }
                if seen.insert(key(&part)) {
                    left.push((part.clone(), name.unwrap_or(owner)));
                }
                is_secret_part(inference.api, *name, owner, &part)
            }),
        };
        if is_secret {
            known.insert(key(whole), (whole.clone(), true));
            return true;
        }
        clean.push(schema);
    }
    known.extend(
        clean
            .into_iter()
            .map(|schema| (key(&schema), (schema, false))),
    );
    false
}

fn is_secret_part<'d>(api: &Api<'d>, name: Option<&str>, owner: &str, part: &Schema<'d>) -> bool {
    if is_password(part) || is_marked(part) {
        return true;
    }
    if !part.choices.is_empty() || matches!(part.form, Form::Boolean) {
        return false;
    }
    let is_text =
        |schema: &Schema| matches!(schema.form, Form::String | Form::Mixed(_) | Form::Any);
    let is_text = match &part.form {
        Form::Array(element) | Form::Map(element) => is_text(&api.schema(element)),
        _ => is_text(part),
    };
    let named = Named {
        name: &name.map(names::snake).unwrap_or_default(),
        owner: &names::snake(owner),
        schema: part,
    };
    let is_named = name.is_some()
        && is_secret(named.name, named.owner)
        && !counts_tokens(named.name, [part].into_iter());
    let signs = [
        is_credential,
        is_connection,
        is_described,
        has_secret_example,
    ];
    part.write_only && !NOT_SECRET.ends(named.name) && !PUBLIC_KEY.ends(named.name)
        || is_text && (is_named || signs.iter().any(|sign| sign(&named)))
}

/// What a value may hold or be, each with its name if it is a property.
fn parts<'d>(api: &Api<'d>, schema: &Schema<'d>) -> Vec<(Option<&'d str>, Handle<'d>)> {
    let mut parts = Vec::new();
    match &schema.form {
        Form::Object(object) => {
            let properties = object.properties.iter();
            parts.extend(properties.map(|(name, handle)| (Some(*name), handle.clone())));
            parts.extend(
                object
                    .variants
                    .iter()
                    .map(|variant| (None, variant.schema.clone())),
            );
        }
        Form::Array(element) | Form::Map(element) => parts.push((None, element.clone())),
        Form::Mixed(members) => parts.extend(members.iter().map(|handle| (None, handle.clone()))),
        _ => {}
    }
    // A form leaves out what no attribute could express, which is just what JSON is used for.
    let Some(node) = schema.node.filter(|_| !schema.is_scalar()) else {
        return parts;
    };
    let properties = node["properties"].as_object().into_iter().flatten();
    let properties = properties.filter(|_| schema.object().is_none());
    parts.extend(properties.map(|(name, property)| (Some(name.as_str()), Handle::of(property))));
    let listed = ["oneOf", "anyOf", "allOf", "prefixItems", "items"].into_iter();
    let listed = listed.filter_map(|key| node[key].as_array()).flatten();
    let single = ["items", "additionalProperties"].map(|key| &node[key]);
    let patterned = node["patternProperties"].as_object().into_iter();
    let target = node["$ref"].as_str();
    let others = listed
        .chain(single.into_iter().filter(|value| value.is_object()))
        .chain(patterned.flat_map(|all| all.values()))
        .chain(target.and_then(|text| load::target(&api.document.tree, text)));
    parts.extend(others.map(|other| (None, Handle::of(other))));
    parts
}
