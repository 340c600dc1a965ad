//! Descriptions for Terraform's users, who have objects and make no requests.
//!
//! "To create a new volume, send a POST request to `/volumes`." becomes "Manages a volume."

use super::family::Op;
use super::prose::mentions;
use super::vocabulary::{ABOUT_CALL, ACTING, ARTICLE, MAKING, READING, SENDING};
use crate::openapi::normalise::{Api, METHODS, summary};

/// A description with fewer words, and no full stop, is only a title such as "Org Hook".
const SHORTEST_PHRASE: usize = 5;

/// What is described.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Resource,
    Call,
}

/// `schema` is the description of the object's schema, and `operations` start with its create.
pub fn of_resource<'d>(api: &Api<'d>, schema: &str, operations: &[Op<'d>]) -> String {
    let own = without_calls(&summary(schema));
    // A request's schema may say "Creates a dataset". With no article, "Update" may be a noun.
    let has_article = own.split(' ').nth(1).is_some_and(|word| ARTICLE.is(word));
    let is_one_sentence = sentences(&own).count() == 1 && !own.contains('\n');
    if let Some(lead) = lead(&own, Subject::Resource).filter(|_| has_article && is_one_sentence) {
        return lead;
    }
    if own.contains('.') || own.split(' ').count() >= SHORTEST_PHRASE {
        return own;
    }
    // The later ones may say that they delete it.
    let mut restatements = operations.iter().take(2);
    let restatement = restatements.find_map(|operation| restated(operation, Subject::Resource));
    restatement
        .or(Some(own).filter(|own| !own.is_empty()))
        .unwrap_or_else(|| without_calls(&summary(api.description(operations))))
}

/// For a data source, an ephemeral resource or an action.
pub fn of_call(operation: Op) -> String {
    restated(operation, Subject::Call).unwrap_or_else(|| without_calls(&summary(operation.about())))
}

/// What the operation does, and then the rest of its description. None if it does not say what it does.
fn restated(operation: Op, subject: Subject) -> Option<String> {
    let description = summary(operation.description);
    let first = sentences(&description).next().unwrap_or_default();
    let (lead, rest) = match lead(first, subject) {
        Some(lead) => (lead, &description[first.len()..]),
        None => (lead(&summary(operation.summary), subject)?, &*description),
    };
    // The rest of what is said of a read is mostly about its parameters.
    if subject == Subject::Call && !operation.summary.is_empty() {
        return Some(lead);
    }
    Some(
        format!("{lead} {}", without_calls(rest))
            .trim_end()
            .to_owned(),
    )
}

/// A sentence that starts with a verb, or that says which request to send, in the third person.
fn lead(sentence: &str, subject: Subject) -> Option<String> {
    let all: Vec<_> = sentence.split_whitespace().collect();
    let is_known = |verb: &str| {
        [MAKING, READING, ACTING]
            .iter()
            .any(|verbs| verbs.is(stem(verb)))
    };
    let words = match &all[..] {
        ["To", rest @ ..] if is_about_call(sentence) => {
            &rest[..rest.iter().position(|word| SENDING.is(word))?]
        }
        [verb, next, ..] if is_known(verb) && *next != "of" && !is_about_call(sentence) => &all,
        _ => return None,
    };
    let (verb, object) = match words {
        [verb, "or", other, object @ ..] if MAKING.is(stem(verb)) && is_known(other) => {
            (verb, object)
        }
        [_, "or" | "and" | "up", ..] | [] | [_] => return None,
        [verb, object @ ..] => (verb, object),
    };
    let verb = match stem(verb) {
        verb if subject == Subject::Resource && (MAKING.is(verb) || READING.is(verb)) => {
            "Manages".into()
        }
        verb if READING.is(verb) => "Reads".into(),
        _ if is_known(verb) => third_person(stem(verb)),
        _ => third_person(verb),
    };
    let object = match object {
        [article, age, noun, rest @ ..]
            if ["a", "an"].contains(&&*article.to_lowercase())
                && ["new", "existing"].contains(&&*age.to_lowercase())
                && *noun != "or" =>
        {
            [&[article_for(noun), noun], rest].concat()
        }
        other => other.to_vec(),
    };
    Some(format!(
        "{verb} {}.",
        object.join(" ").trim_end_matches(['.', ',', ':'])
    ))
}

/// The sentences that are not about a request. A list stays only if the sentence before it does.
fn without_calls(summary: &str) -> String {
    let kept = sentences(summary).filter_map(|whole| {
        let (sentence, blocks) = whole.split_once('\n').unwrap_or((whole, ""));
        match (is_about_call(sentence), is_about_call(blocks)) {
            (false, false) => Some(whole),
            (false, true) if !sentence.ends_with(':') => Some(sentence),
            _ => None,
        }
    });
    kept.collect::<String>().trim().to_owned()
}

/// The sentences of a summary, each with the space after it. The last has any lists and code too.
fn sentences(summary: &str) -> impl Iterator<Item = &str> {
    let paragraph = summary.split('\n').next().unwrap_or_default();
    let starts = paragraph
        .match_indices(". ")
        .map(|(at, stop)| at + stop.len());
    let starts = starts.filter(move |start| {
        let (before, after) = paragraph.split_at(*start);
        let is_marked_up = ["`", "**"]
            .iter()
            .any(|mark| before.matches(mark).count() % 2 == 1);
        let is_in_brackets =
            before.matches(['(', '[']).count() > before.matches([')', ']']).count();
        after.starts_with(|c: char| c.is_uppercase() || c == '*')
            && !is_marked_up
            && !is_in_brackets
    });
    let ends = starts.chain([summary.len()]);
    ends.scan(0, |start, end| {
        Some(&summary[std::mem::replace(start, end)..end])
    })
}

fn is_about_call(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let is_method = |word: &str| METHODS.iter().any(|method| method.to_uppercase() == word);
    let names_request =
        |pair: &[&str]| is_method(pair[0]) && ["request", "to", "call"].contains(&pair[1]);
    words.windows(2).any(names_request) || ABOUT_CALL.iter().any(|phrase| mentions(text, phrase))
}

/// `creates` is `create`, and `attaches` is `attach`.
fn stem(verb: &str) -> &str {
    let without_es = verb.strip_suffix("es").filter(|stem| stem.ends_with("ch"));
    without_es.or(verb.strip_suffix('s')).unwrap_or(verb)
}

/// With a capital.
fn third_person(verb: &str) -> String {
    let mut letters = verb.chars();
    let verb = String::from_iter(
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters),
    );
    match verb.strip_suffix('y') {
        Some(start) if !start.ends_with(['a', 'e', 'o', 'u']) => format!("{start}ies"),
        _ if verb.ends_with(['s', 'x', 'h', 'o']) => verb + "es",
        _ => verb + "s",
    }
}

fn article_for(noun: &str) -> &'static str {
    let is_spelled_out = noun.chars().take(2).all(|c| c.is_ascii_uppercase());
    let word = noun.to_lowercase();
    let has_vowel_sound = match is_spelled_out {
        true => word.starts_with(|c| "aefhilmnorsx".contains(c)),
        false => {
            word.starts_with(|c| "aeiou".contains(c))
                && !["us", "uni"].iter().any(|start| word.starts_with(start))
        }
    };
    if has_vowel_sound { "an" } else { "a" }
}
