//! A path that names its own verb, as the paths of an RPC API do.

use super::family::Op;
use super::vocabulary::{
    CREATE_VERB, DELETE_VERB, DETAILS, GET_VERB, LIST_VERB, MODIFY_VERB, REMOVE_VERB, UPDATE_VERB,
};
use crate::base::names::{singular, snake};
use crate::openapi::normalise::{Api, Method};

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Create,
    Get,
    List,
    Update,
    Delete,
}

/// `/CreateKey`, `/create-key`, `/keys.create` or `/keys/create`.
pub struct Procedure {
    pub verb: Verb,
    /// In snake_case.
    pub noun: String,
    /// The position in the route of the segment that has the noun.
    pub place: usize,
    /// The verb comes before the noun. After it, as in `/price-list`, it may well be a noun too.
    pub is_verb_first: bool,
    /// The key of the route before the noun.
    prefix: String,
}

impl Procedure {
    pub fn of(operation: Op) -> Option<Self> {
        let route = &operation.route;
        let last = route.0.len().checked_sub(1)?;
        let name = snake(route.0[last].literal()?);
        let words: Vec<_> = name.split('_').collect();
        let verb = |word| verb_of(word, &operation.method);
        let (verb, noun, place, is_verb_first) = match words[..] {
            [only] => {
                let place = last.checked_sub(1)?;
                (verb(only)?, snake(route.0[place].literal()?), place, false)
            }
            [first, ref rest @ ..] if !DETAILS.is(first) && verb(first).is_some() => {
                let noun = match rest {
                    [noun @ .., "by", _] if !noun.is_empty() => noun,
                    [noun @ .., end] if !noun.is_empty() && DETAILS.is(end) => noun,
                    _ => rest,
                };
                (verb(first)?, noun.join("_"), last, true)
            }
            [ref noun @ .., end] => (verb(end)?, noun.join("_"), last, false),
            [] => return None,
        };
        // `GetKeys` is the list beside `GetKey`.
        let is_list = verb == Verb::Get && is_verb_first && singular(&noun) != noun;
        Some(Self {
            verb: if is_list { Verb::List } else { verb },
            noun,
            place,
            is_verb_first,
            prefix: route.key_of(place),
        })
    }

    /// What all procedures for one kind of object have in common.
    pub fn subject(&self) -> (String, String) {
        (self.prefix.clone(), singular(&self.noun))
    }
}

/// A GET is repeated freely, so none is taken for a write, whatever it is called.
fn verb_of(word: &str, method: &Method) -> Option<Verb> {
    let is_write = !matches!(method, Method::Get | Method::Other(_));
    let is_read = matches!(method, Method::Get | Method::Post);
    Some(match word {
        _ if is_write && CREATE_VERB.is(word) => Verb::Create,
        _ if is_write && (UPDATE_VERB.is(word) || MODIFY_VERB.is(word)) => Verb::Update,
        _ if is_write && (DELETE_VERB.is(word) || REMOVE_VERB.is(word)) => Verb::Delete,
        _ if is_read && (GET_VERB.is(word) || DETAILS.is(word)) => Verb::Get,
        _ if is_read && LIST_VERB.is(word) => Verb::List,
        _ => return None,
    })
}

/// `ListKeys`, beside `GetKey` or `DeleteKey`.
pub fn list_beside<'d>(api: &'d Api<'d>, item: Op<'d>) -> Option<Op<'d>> {
    let subject = Procedure::of(item)?.subject();
    api.operations.iter().find(|other| {
        Procedure::of(other)
            .is_some_and(|procedure| procedure.verb == Verb::List && procedure.subject() == subject)
    })
}

/// The word in an operation's path for the objects that it is about.
pub fn noun(item: Op) -> String {
    Procedure::of(item).map_or_else(
        || item.route.last_literal().to_owned(),
        |procedure| procedure.noun,
    )
}
