//! What an object's name does besides naming it: it may find the object, or make its key.

use tfsmith_runtime::secret_names::Secrecy;

use super::family::Op;
use super::fields::field::Field;
use super::prose::{mentions, sentences, sentences_of};
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{
    CHANGING, EXISTS, FOUND_BY, LABEL, NEGATION, OWN_NAME, PERSON, PERSON_FOUND_BY, UNIQUE,
    secrecy_in,
};
use crate::base::names::{singular, snake};
use crate::base::words::{Words, is_same_name, last_word};
use crate::openapi::normalise::{Method, Segment};
use crate::spec::Type;

/// A resource whose key the server chooses.
pub struct Labelled<'a, 'd> {
    pub create: Op<'d>,
    /// The create's response is documented to hold the object.
    pub is_answered: bool,
    /// The create may overwrite an object that has the same name.
    pub may_overwrite: bool,
    pub key: &'a Field<'d>,
    /// The top-level fields that a create sends and the list shows.
    pub listed: Vec<&'a Field<'d>>,
    /// Those that an update sends.
    pub changeable: Vec<&'a Field<'d>>,
}

type Names = fn(&Labelled) -> Option<Vec<String>>;

const UNIQUE_BY: &[Rule<Names>] = &[
    rule!(
        said_to_be_unique,
        "the attribute's description says that it is unique"
    ),
    rule!(
        name_finds_occupant,
        "the create may overwrite an object, presumably the one that has the same value of this attribute"
    ),
    rule!(
        conflict_on_create,
        "the create may return 409, presumably for a name that is in use"
    ),
    rule!(
        create_without_key,
        "the create returns no key, so only this attribute can find the new object"
    ),
];

const KEY_FOLLOWS: &[Rule<Names>] = &[rule!(
    said_to_change,
    "the key's description says that the key changes with this attribute"
)];

type Lists = for<'d> fn(&Inference<'d>, Op<'d>) -> Option<Op<'d>>;

const LOOKUP: &[Rule<Lists>] = &[
    rule!(
        list_with_names,
        "the items of the resource's collection have a name"
    ),
    rule!(
        list_with_same_parents,
        "another path lists the same objects of the same parents, with their names"
    ),
];

pub fn unique_by(inference: &Inference, labelled: &Labelled) -> Option<Proposal<Vec<String>>> {
    inference.first(UNIQUE_BY, |rule| rule(labelled))
}

pub fn key_follows(inference: &Inference, labelled: &Labelled) -> Option<Proposal<Vec<String>>> {
    inference.first(KEY_FOLLOWS, |rule| rule(labelled))
}

/// The list in which to look for the object of `read`, by its name.
pub fn lookup<'d>(
    inference: &Inference<'d>,
    read: Op<'d>,
    serves: impl Fn(Op<'d>) -> bool,
) -> Option<Proposal<Op<'d>>> {
    inference.first(LOOKUP, |rule| {
        rule(inference, read).filter(|list| serves(list))
    })
}

/// Whether a sentence of `description` has one of `words` and what else it `needs`, and no "not".
fn says(description: &str, words: &Words, needs: impl Fn(&str) -> bool) -> bool {
    sentences(description)
        .any(|text| words.occurs_in(text) && needs(text) && !NEGATION.occurs_in(text))
}

impl Labelled<'_, '_> {
    fn label(&self, words: &Words, fits: impl Fn(&Field) -> bool) -> Option<Vec<String>> {
        let texts = self
            .listed
            .iter()
            .filter(|field| field.r#type == Type::String && fits(field));
        let named = |word| texts.clone().find(|field| field.word == word);
        Some(vec![words.iter().find_map(named)?.name.clone()])
    }
}

/// "Unique among printers."
fn said_to_be_unique(labelled: &Labelled) -> Option<Vec<String>> {
    labelled.label(&LABEL, |field| says(field.description, &UNIQUE, |_| true))
}

/// "If a user with this email exists, it is updated." Where it does not say, the name.
fn name_finds_occupant(labelled: &Labelled) -> Option<Vec<String>> {
    let is_mentioned = |field: &Field| {
        let mut described = sentences_of(labelled.create);
        described.any(|text| EXISTS.occurs_in(text) && mentions(text, &field.word))
    };
    let mut listed = labelled.listed.iter().filter(|_| labelled.may_overwrite);
    let mentioned = listed
        .clone()
        .filter(|field| field.r#type.can_be_key() && is_mentioned(field));
    let mentioned: Vec<_> = mentioned.map(|field| field.name.clone()).collect();
    listed.next()?;
    match mentioned.is_empty() {
        true => labelled.label(&LABEL, |_| true),
        false => Some(mentioned),
    }
}

/// `POST /pets` with a `name`, and a 409.
fn conflict_on_create(labelled: &Labelled) -> Option<Vec<String>> {
    labelled.label(&OWN_NAME, |_| labelled.create.answers("409"))
}

/// `POST /pets` with a `name`, a 204 and no `Location`.
fn create_without_key(labelled: &Labelled) -> Option<Vec<String>> {
    let headers = &labelled.create.response_headers;
    let is_keyless = !labelled.is_answered && !headers.iter().any(|name| name.contains("location"));
    labelled.label(&LABEL, |_| is_keyless)
}

/// "Made from the name, and changes with it." That it is made from the name is not enough.
fn said_to_change(labelled: &Labelled) -> Option<Vec<String>> {
    let is_mentioned = |field: &&&Field| {
        let word = LABEL.iter().find(|word| *word == field.word);
        word.is_some_and(|word| {
            let mentions = |sentence: &str| sentence.to_lowercase().contains(word);
            says(labelled.key.description, &CHANGING, mentions)
        })
    };
    let sources = labelled.changeable.iter().filter(is_mentioned);
    Some(sources.map(|field| field.name.clone()).collect::<Vec<_>>()).filter(|all| !all.is_empty())
}

/// `GET /pets`, above `GET /pets/{id}`.
fn list_with_names<'d>(inference: &Inference<'d>, read: Op<'d>) -> Option<Op<'d>> {
    read.route.own_parameter()?;
    super::lists::above(inference.api, read)
}

/// `GET /orgs/{org}/teams`, for `GET /teams/{org}/{team}`.
fn list_with_same_parents<'d>(inference: &Inference<'d>, read: Op<'d>) -> Option<Op<'d>> {
    let parameters = |operation: Op<'d>| -> Vec<&Segment> {
        let segments = operation.route.0.iter();
        segments
            .filter(|segment| segment.literal().is_none())
            .collect()
    };
    let parents = parameters(read).split_last()?.1.to_vec();
    read.route.own_parameter().filter(|_| !parents.is_empty())?;
    inference.api.operations.iter().find(|list| {
        list.method == Method::Get
            && list.route.own_parameter().is_none()
            && list.route.last_literal() == read.route.last_literal()
            && parameters(list) == parents
    })
}

/// The names of the fields by which people may know the object of `read`, likeliest first.
pub fn found_by(read: Op, fields: &[Field]) -> Vec<String> {
    let noun = singular(&snake(read.route.last_literal()));
    let parameter = snake(read.route.own_parameter().unwrap_or_default());
    // `{id_or_slug}` says what else is unique.
    let in_path = parameter
        .split("_or_")
        .map(last_word)
        .filter(|word| FOUND_BY.is(word));
    let of_person = PERSON_FOUND_BY.iter().filter(|_| PERSON.ends(&noun));
    let of_noun = [
        format!("{noun}_name"),
        format!("{}_name", last_word(&noun)),
        noun.clone(),
    ];
    let usual = of_person.chain(FOUND_BY.iter()).map(str::to_owned);
    let words = in_path.map(str::to_owned).chain(usual).chain(of_noun);
    let words = words.filter(|word| secrecy_in(word, "") == Secrecy::None);
    let named = |word: String| {
        let mut texts = fields.iter().filter(|field| field.r#type == Type::String);
        Some(
            texts
                .find(|field| is_same_name(&field.word, &word))?
                .name
                .clone(),
        )
    };
    words.filter_map(named).collect()
}
