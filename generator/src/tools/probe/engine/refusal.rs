//! What the body of an error says.

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::is_blank;

use super::json::Arguments;
use crate::base::names::{singular, snake};
use crate::spec::Attribute;
use crate::tools::probe::marker::is_made_up;
use crate::tools::probe::words::{
    AFTER_DENIAL, ALTERNATIVES, ASIDE_IN_ERROR, MISSING, NAMING, NEUTRAL, OTHER_CAUSE, tells,
    words_of,
};

/// The sentences in an error's body, and the keys that have complaints under them.
fn texts(body: &Json) -> Vec<&str> {
    match body {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(texts).collect(),
        Json::Object(entries) => {
            let mut found = Vec::new();
            for (key, value) in entries {
                if ASIDE_IN_ERROR.is(key) && !value.is_array() {
                    continue;
                }
                let has_complaints = (value.is_array() || value.is_object()) && !is_blank(value);
                found.extend(has_complaints.then_some(&**key));
                found.extend(texts(value));
            }
            found
        }
        _ => Vec::new(),
    }
}

/// All its words in snake_case, with `_` before and after each.
fn words(body: &Json) -> String {
    format!("_{}_", words_of(&texts(body).join(" ")).join("_"))
}

/// Whether it has one of these phrases, as whole words.
pub fn says(body: &Json, phrases: &[&str]) -> bool {
    let words = words(body);
    (phrases.iter()).any(|phrase| words.contains(&format!("_{}_", snake(phrase))))
}

/// Whether it has one of these phrases and says nothing more, such as when or for whom that holds.
/// It may name its `subjects`, and quote text that the probe made up.
pub fn says_only(body: &Json, phrases: &[&str], subjects: &[&str]) -> bool {
    let known = words_of(&[phrases, subjects].concat().join(" "));
    let is_known = |word: &str| {
        NEUTRAL.occurs_in(word) || known.iter().any(|other| singular(other) == singular(word))
    };
    let tokens = texts(body).into_iter().flat_map(str::split_whitespace);
    // A token with a digit is an id, a code or a time. The words around an amount give it away.
    let tokens = tokens.filter(|token| {
        !token.to_lowercase().contains("tfs") && !token.contains(|c: char| c.is_ascii_digit())
    });
    says(body, phrases) && tokens.flat_map(words_of).all(|word| is_known(&word))
}

/// Whether it says that the arguments which it names cannot be sent together.
pub fn names_alternatives(body: &Json) -> bool {
    texts(body).iter().any(|text| tells(text, &ALTERNATIVES))
}

/// The names of the attributes that it mentions by their names in the API.
pub fn mentions<'a>(body: &Json, attributes: impl Iterator<Item = &'a Attribute>) -> Vec<String> {
    let mut words = words(body);
    let mut attributes: Vec<_> = attributes
        .map(|attribute| (format!("_{}_", snake(attribute.wire_name())), attribute))
        .collect();
    // The longest go first, so that `token_ttl` is no mention of `ttl`.
    attributes.sort_by_key(|(phrase, _)| std::cmp::Reverse(phrase.len()));
    let mut found = Vec::new();
    for (phrase, attribute) in attributes {
        if words.contains(&phrase) {
            words = words.replace(&phrase, "_");
            found.push(attribute.name.clone());
        }
    }
    found
}

/// The arguments whose made-up text it quotes, which tells more surely than a mention. Any error
/// may quote the object's name, so names are left out.
pub fn quotes(body: &Json, sent: &Arguments) -> Vec<String> {
    let texts = texts(body);
    let is_quoted = |(name, value): &(&String, &Json)| {
        let elements = value
            .as_array()
            .map_or(std::slice::from_ref(*value), Vec::as_slice);
        let mut made_up = elements
            .iter()
            .filter(|part| is_made_up(part))
            .filter_map(Json::as_str);
        !NAMING.ends(name) && made_up.any(|part| texts.iter().any(|text| text.contains(part)))
    };
    let quoted = sent.iter().filter(is_quoted);
    quoted.map(|(name, _)| name.clone()).collect()
}

/// The words with which it says that an object is missing, unless it offers another cause too. They
/// hold no number or id, and of other words only those that are `is_public`.
pub fn phrase_of_absence(body: &Json, is_public: impl Fn(&str) -> bool) -> Option<String> {
    if texts(body).iter().any(|text| tells(text, &OTHER_CAUSE)) {
        return None;
    }
    let is_plain = |&(position, word): &(usize, &str)| {
        let mut letters = word.chars().skip(usize::from(position == 0));
        let mut phrases = MISSING.iter().flat_map(|phrase| phrase.split(' '));
        letters.all(|c| c.is_ascii_lowercase())
            && (phrases.any(|part| part.eq_ignore_ascii_case(word))
                || NEUTRAL.is(word)
                || AFTER_DENIAL.is(word)
                || is_public(word))
    };
    let mut phrases = Vec::new();
    for text in texts(body) {
        let words = text.trim_end_matches(['.', '\n']).split(' ');
        let words: Vec<_> = words.enumerate().collect();
        for run in words.split(|word| !is_plain(word)) {
            let phrase = Vec::from_iter(run.iter().map(|(_, word)| *word)).join(" ");
            phrases.extend(says_missing(&phrase).then_some(phrase));
        }
    }
    phrases.into_iter().max_by_key(String::len)
}

/// "The shelf does not exist", or "No shelf at".
pub fn says_missing(phrase: &str) -> bool {
    let phrase = phrase.to_lowercase();
    let last = phrase.rsplit(' ').next().unwrap_or_default();
    phrase.starts_with("no ") && AFTER_DENIAL.is(last) || says(&phrase.into(), MISSING)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::spec::{Mode, Type};

    #[test]
    fn a_refusal_mentions_whole_names_and_not_the_request_that_it_repeats() {
        let all = ["ttl", "token_ttl", "name", "type"]
            .map(|name| Attribute::new(name, Type::String, Mode::Optional));
        let detail =
            json!({"type": "bad", "msg": "tokenTTL is too long", "input": {"name": "name"}});
        assert_eq!(mentions(&json!([detail]), all.iter()), ["token_ttl"]);
        let complaint = json!({"type": ["Not a choice."]});
        assert_eq!(mentions(&complaint, all.iter()), ["type"]);
    }

    #[test]
    fn a_refusal_quotes_a_value_and_not_the_objects_name() {
        let sent =
            json!({"name": "tfsmithprobea", "kind": "tfsmithprobeb", "api": "tfsmithprobec"});
        let body = json!({"message": "tfsmithprobea: no kind in version tfsmithprobec"});
        assert_eq!(quotes(&body, sent.as_object().unwrap()), ["api"]);
    }

    #[test]
    fn a_phrase_of_absence_says_so_and_holds_no_name() {
        let phrase = |text| phrase_of_absence(&json!({ "errors": [text] }), |word| word == "shelf");
        assert_eq!(phrase("No shelf at tfsmithprobebc").unwrap(), "No shelf at");
        assert_eq!(
            phrase("No such shelf in ann's shop").unwrap(),
            "No such shelf"
        );
        assert_eq!(
            phrase("ann lee has no such shelf").unwrap(),
            "has no such shelf"
        );
        assert_eq!(phrase("Please contact support"), None);
        assert_eq!(phrase("No access for you"), None);
        assert_eq!(phrase("The shelf does not exist, or is private"), None);
    }

    #[test]
    fn a_refusal_that_says_more_than_its_phrase_is_conditional() {
        let is_plain = |code: &str, message: &str| {
            let body = json!({"code": code, "message": message, "trace": "a81f"});
            says_only(&body, &["cannot be changed"], &["lock_time", "disk"])
        };
        assert!(is_plain(
            "invalid_request",
            "The `lockTime` of a disk cannot be changed once set."
        ));
        assert!(!is_plain("DiskAttached", "lockTime cannot be changed"));
        for condition in [
            "when it runs",
            "by developers",
            "for 60 s",
            "to a lower value",
        ] {
            assert!(!is_plain(
                "",
                &format!("lockTime cannot be changed {condition}")
            ));
        }
    }
}
