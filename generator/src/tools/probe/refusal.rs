//! What a server's refusal says.

use serde_json::Value as Json;

use super::comparing::is_blank;
use super::subject::Arguments;
use super::words::{ASIDE_IN_ERROR, CONFLICT, NAMING};
use crate::base::names::snake;
use crate::spec::Attribute;

/// The shortest phrase that is taken to tell one error from another.
const SHORTEST_PHRASE: usize = 8;

/// The sentences in an error's body, and the keys that have complaints under them.
fn texts<'a>(json: &'a Json, found: &mut Vec<&'a str>) {
    match json {
        Json::String(text) => found.push(text),
        Json::Array(items) => items.iter().for_each(|item| texts(item, found)),
        Json::Object(entries) => {
            for (key, value) in entries
                .iter()
                .filter(|(key, value)| !ASIDE_IN_ERROR.is(key) || value.is_array())
            {
                let has_complaints = (value.is_array() || value.is_object()) && !is_blank(value);
                found.extend(has_complaints.then_some(&**key));
                texts(value, found);
            }
        }
        _ => {}
    }
}

/// The names of the attributes that a refusal mentions, by their names in the API.
pub fn mentions<'a>(answer: &Json, attributes: impl Iterator<Item = &'a Attribute>) -> Vec<String> {
    let mut all = Vec::new();
    texts(answer, &mut all);
    let tokens = all
        .iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
    let words: Vec<_> = tokens.map(snake).filter(|word| !word.is_empty()).collect();
    let mut text = format!("_{}_", words.join("_"));
    // The longest first, so that `token_ttl` is no mention of `ttl`.
    let mut attributes: Vec<_> = attributes
        .map(|own| (format!("_{}_", snake(own.wire_name())), own))
        .collect();
    attributes.sort_by_key(|(phrase, _)| std::cmp::Reverse(phrase.len()));
    let mut found = Vec::new();
    for (phrase, attribute) in attributes {
        if text.contains(&phrase) {
            text = text.replace(&phrase, "_");
            found.push(attribute.name.clone());
        }
    }
    found
}

/// The arguments whose made-up text a refusal quotes, which tells more surely than a word in it.
/// Any error may quote the object's name.
pub fn quotes(answer: &Json, sent: &Arguments, marker: &str) -> Vec<String> {
    let mut all = Vec::new();
    texts(answer, &mut all);
    let is_quoted = |(name, value): &(&String, &Json)| {
        let own = value.as_str().filter(|own| own.contains(marker));
        !NAMING.ends(name) && own.is_some_and(|own| all.iter().any(|text| text.contains(own)))
    };
    let quoted: Vec<_> = sent.iter().filter(is_quoted).collect();
    quoted.into_iter().map(|(name, _)| name.clone()).collect()
}

/// Whether a refusal says that what it names cannot go together.
pub fn is_conflict(answer: &Json) -> bool {
    let mut all = Vec::new();
    texts(answer, &mut all);
    all.iter().any(|text| CONFLICT.occurs_in(text))
}

/// The longest run of plain words in an error, which so has no name, number or id in it.
pub fn phrase(answer: &Json) -> Option<String> {
    let mut all = Vec::new();
    texts(answer, &mut all);
    let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let runs = all.into_iter().flat_map(|text| {
        let words: Vec<_> = text.split(' ').collect();
        let runs = words.split(|word| !is_plain(word)).map(|run| run.join(" "));
        runs.collect::<Vec<_>>()
    });
    runs.filter(|run| run.len() >= SHORTEST_PHRASE && run.contains(' '))
        .max_by_key(String::len)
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
        let answer = json!({"detail": [{"type": "bad", "msg": "tokenTTL is too long", "input": {"name": "name"}}]});
        assert_eq!(mentions(&answer, all.iter()), ["token_ttl"]);
        assert_eq!(
            mentions(&json!({"type": ["Not a choice."]}), all.iter()),
            ["type"]
        );
    }

    #[test]
    fn a_refusal_quotes_a_value_and_not_the_objects_name() {
        let sent = json!({"name": "mark_a", "kind": "mark_b", "version": "mark_c", "size": "1"});
        let answer = json!({"message": "mark_a: no kind in version mark_c of 1"});
        let quoted = quotes(&answer, sent.as_object().unwrap(), "mark");
        assert_eq!(quoted, ["version"]);
    }

    #[test]
    fn a_phrase_leaves_out_the_objects_name() {
        let answer = json!({"errors": ["No such shelf at tfsmithprobe1x/"]});
        assert_eq!(phrase(&answer).as_deref(), Some("No such shelf at"));
    }
}
