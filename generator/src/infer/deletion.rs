//! The call without which an API refuses a delete.

use super::doubts::around_item;
use super::family::{Family, Op};
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{ARTICLE, AUXILIARY, PRECONDITION, PRONOUN, SHUTDOWNS, Shutdown};
use crate::base::names::{singular, snake, snake_text};
use crate::openapi::normalise::{Api, Method};
use crate::spec::Place;

type Finds = for<'d> fn(&'d Api<'d>, &Family<'d>) -> Option<Op<'d>>;

const BEFORE_DELETE: &[Rule<Finds>] = &[rule!(
    only_idle_is_deleted,
    "the delete's description requires the state that this operation sets"
)];

pub fn before_delete<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
) -> Option<Proposal<Op<'d>>> {
    inference.first(BEFORE_DELETE, |rule| rule(inference.api, family))
}

/// `POST /pets/{id}/deactivate`, where the DELETE says "You can only delete an inactive pet".
fn only_idle_is_deleted<'d>(api: &'d Api<'d>, family: &Family<'d>) -> Option<Op<'d>> {
    let delete = family.delete.filter(|_| !family.is_attachment)?;
    let noun = singular(&snake(family.noun()));
    let sentences = [delete.summary, delete.description].map(|text| text.split(['.', '\n']));
    let sentences: Vec<_> = sentences.into_iter().flatten().map(snake_text).collect();
    let mut needed = SHUTDOWNS.iter().filter(|shutdown| {
        sentences
            .iter()
            .any(|sentence| asks_for(sentence, shutdown, &noun))
    });
    needed.find_map(|shutdown| {
        around_item(api, family).into_iter().find(|call| {
            let mut parameters = call.parameters.iter();
            matches!(call.method, Method::Post | Method::Put)
                && shutdown.verb.is(call.route.last_literal())
                && call.request.is_none()
                && parameters.all(|parameter| parameter.place == Place::Path || !parameter.required)
        })
    })
}

/// "Deletes an inactive pet", or "It must be disabled first"; but not "Protection must be disabled",
/// which is about something else.
fn asks_for(sentence: &str, shutdown: &Shutdown, noun: &str) -> bool {
    let words: Vec<_> = sentence.split('_').collect();
    let Some(at) = words.iter().position(|word| shutdown.state.is(word)) else {
        return false;
    };
    let before = &words[..at];
    if matches!(before, [_verb, article] if ARTICLE.is(article)) {
        return true;
    }
    let is_said_of_subject = before.last().is_some_and(|word| AUXILIARY.is(word));
    let subject = before.iter().rfind(|word| !AUXILIARY.is(word));
    let is_the_object =
        |word: &&str| PRONOUN.is(word) || noun.split('_').any(|text| text == singular(word));
    words.iter().any(|word| PRECONDITION.is(word))
        && (!is_said_of_subject || subject.is_some_and(is_the_object))
}
