//! Which field holds the parameter that tells an object from its siblings.

use super::attributes::case::Case;
use super::attributes::{mode, reading, secrets, writing};
use super::fields::field::{self, Field, Use};
use super::objects::is_holder;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{ID, LOGIN, NAME, NUMBER, USER, ends_in_id};
use crate::base::names::{self, singular, snake};
use crate::base::words::{endings, is_same_name, last_word};
use crate::openapi::normalise::Form;
use crate::spec::{Mode, Names, Type};

pub struct Sought<'a> {
    pub parameter: &'a str,
    /// The last word of the collection's path.
    pub noun: &'a str,
    /// The parameter's own type.
    pub form: &'a Form<'a>,
    /// The read also takes a scope, within which names are unique.
    pub is_scoped: bool,
    /// The client chooses the key, so only a field that is plainly the same will do.
    pub is_chosen: bool,
}

/// Where the key is.
#[derive(Clone)]
pub enum Key {
    /// In the field at this path.
    Held(Names),
    /// In the field of this name in each variant of a root union.
    InVariants(String),
    /// In a new argument.
    Argument(String),
    /// In a new output, which the create's answer fills.
    Assigned(String),
}

#[derive(Clone)]
pub struct Found {
    pub key: Key,
    /// Names agree, where otherwise only kinds do.
    pub is_sure: bool,
}

type Finds = fn(&Search, &str) -> Option<Names>;

const BY_NAME: &[Rule<Finds>] = &[
    rule!(same_name, "the parameter has its name"),
    rule!(parameter_ends_in_it, "the parameter ends in its name"),
    rule!(
        it_ends_in_parameter,
        "its name ends as the parameter's does"
    ),
];

const BY_KIND: &[Rule<Finds>] = &[
    rule!(
        object_number,
        "the parameter is taken to be the object's number"
    ),
    rule!(
        name_before_id,
        "the parameter looks like a name, so it is taken to be the object's"
    ),
    rule!(object_id, "the parameter is taken to be the object's id"),
    rule!(
        ending_of_noun,
        "the parameter, which names the thing, ends in its name"
    ),
    rule!(
        object_name,
        "the object has no id, so the parameter is taken to be its name"
    ),
];

/// A key that no field holds.
pub struct Missing<'a, 'd> {
    pub fields: &'a [Field<'d>],
    pub parameter: &'a str,
    /// The name for an argument that fills the parameter.
    pub argument: String,
    /// The create's path has the parameter.
    pub is_in_create: bool,
    pub is_searched: bool,
}

const MISSING: &[Rule<fn(&Missing) -> Option<Found>>] = &[
    rule!(
        key_as_argument,
        "no body has the parameter, so it is an argument"
    ),
    rule!(
        key_from_answer,
        "no body is documented to have the parameter, so it is taken from the create's Location header or body"
    ),
];

/// The field that holds the parameter, at the top or inside an object such as `metadata`.
pub fn held<'d>(
    inference: &Inference<'d>,
    fields: &[Field<'d>],
    sought: &Sought,
) -> Option<Proposal<Found>> {
    let search = Search {
        inference,
        fields,
        sought,
        noun: singular(&snake(sought.noun)),
    };
    let mut parameter = snake(sought.parameter);
    // `{variablename}` is two words.
    let rest = parameter.strip_prefix(search.own_word());
    if let Some(rest) = rest.filter(|rest| !rest.starts_with('_') && (ID.is(rest) || NAME.is(rest)))
    {
        parameter = format!("{}_{rest}", search.own_word());
    }
    // `{project_name_or_id}` offers two.
    let mut choices: Vec<_> = parameter.split("_or_").collect();
    choices.sort_by_key(|choice| !ends_in_id(choice));
    let find = |rules, choice: &str| inference.first(rules, |rule: &Finds| rule(&search, choice));
    let by_name = choices.iter().find_map(|choice| find(BY_NAME, choice));
    let is_named = by_name.is_some();
    let found = by_name.or_else(|| find(BY_KIND, choices[0]))?;
    Some(found.map(|path| Found {
        is_sure: is_named
            || ends_in_id(choices[0]) && search.id().is_some_and(|id| id.path == path),
        key: Key::Held(path),
    }))
}

/// The same, in the first variant of a root union.
pub fn in_variants<'d>(
    inference: &Inference<'d>,
    fields: &[Field<'d>],
    sought: &Sought,
) -> Option<Proposal<Found>> {
    let variant = fields.iter().find(|field| field.is_variant())?;
    let found = held(inference, &variant.children, sought)?;
    let Key::Held(path) = &found.value.key else {
        return None;
    };
    let [name] = &path[..] else { return None };
    Some(found.with(Found {
        key: Key::InVariants(name.clone()),
        is_sure: found.value.is_sure,
    }))
}

pub fn missing(inference: &Inference, missing: &Missing) -> Option<Proposal<Found>> {
    inference.first(MISSING, |rule| rule(missing))
}

/// `{slug}` and `slug`.
fn same_name(search: &Search, parameter: &str) -> Option<Names> {
    search.own(parameter)
}

/// `{pet_id}` and `id`.
fn parameter_ends_in_it(search: &Search, parameter: &str) -> Option<Names> {
    let endings = endings(parameter).filter(|_| !search.is_noun(parameter));
    endings.into_iter().find_map(|ending| search.own(ending))
}

/// `{id}` and `pet_id`; or `{name}` and the only argument that ends in `name`.
fn it_ends_in_parameter(search: &Search, parameter: &str) -> Option<Names> {
    if search.is_noun(parameter) {
        return None;
    }
    let last = last_word(parameter);
    let nouns = [&search.noun, search.own_word()];
    let of_noun = nouns
        .iter()
        .find_map(|noun| search.own(&format!("{noun}_{last}")));
    if of_noun.is_some() || !NAME.is(last) || search.sought.is_chosen {
        return of_noun;
    }
    let ending_so = search.fields.iter().filter(|field| {
        last_word(&field.name) == last
            && search.is_usable(field)
            && search.mode(field) != Mode::Computed
            && !Case::new(search.inference, field).affirms(writing::DEPRECATED)
    });
    match ending_so.collect::<Vec<_>>()[..] {
        [only] => search.own(&only.name),
        _ => None,
    }
}

/// `{index}` and `number`.
fn object_number(search: &Search, parameter: &str) -> Option<Names> {
    let is_count = NUMBER.is(last_word(parameter)) && !search.sought.is_chosen;
    let mut names = NUMBER.iter().filter(|_| is_count);
    Some(names.find_map(|name| search.named(name))?.path)
}

/// `{handle}` and `name`; a text parameter beside a numbered id; or `PUT /pets/{pet}` with `name`.
fn name_before_id(search: &Search, parameter: &str) -> Option<Names> {
    let sought = search.sought;
    let id_is_number = || {
        search
            .id()
            .is_some_and(|id| id.field.r#type == Type::Integer)
    };
    let is_name = match sought.is_chosen {
        true => search.is_noun(parameter),
        false => {
            NAME.is(last_word(parameter)) && !search.is_noun(parameter)
                || sought.is_scoped
                || matches!(sought.form, Form::String) && id_is_number()
        }
    };
    is_name.then(|| search.name(parameter))?
}

/// `{pet}` and `id`.
fn object_id(search: &Search, _: &str) -> Option<Names> {
    Some(search.id().filter(|_| !search.sought.is_chosen)?.path)
}

/// `/floating_ips/{floating_ip}` and `ip`.
fn ending_of_noun(search: &Search, parameter: &str) -> Option<Names> {
    let mut endings = endings(parameter).filter(|_| !search.sought.is_chosen);
    Some(endings.find_map(|ending| search.named(ending))?.path)
}

/// `{pet}` and `name`, with no `id`.
fn object_name(search: &Search, parameter: &str) -> Option<Names> {
    search.name(parameter).filter(|_| !search.sought.is_chosen)
}

/// `PUT /pets/{name}`, whose body has no name.
fn key_as_argument(missing: &Missing) -> Option<Found> {
    let can_be_found = !missing.is_searched || missing.fields.is_empty();
    (missing.is_in_create && can_be_found).then(|| Found {
        key: Key::Argument(missing.argument.clone()),
        is_sure: true,
    })
}

/// `POST /pets` answers `201` with no body.
fn key_from_answer(missing: &Missing) -> Option<Found> {
    let name = Some(names::attribute(missing.parameter)).filter(|name| !ends_in_id(name));
    let name = field::free_name(missing.fields, name.as_deref().unwrap_or("id"));
    (!missing.is_searched).then_some(Found {
        key: Key::Assigned(name),
        is_sure: false,
    })
}

struct Search<'a, 'd> {
    inference: &'a Inference<'d>,
    fields: &'a [Field<'d>],
    sought: &'a Sought<'a>,
    noun: String,
}

struct Candidate<'a, 'd> {
    path: Names,
    field: &'a Field<'d>,
}

impl<'a, 'd> Search<'a, 'd> {
    fn mode(&self, field: &Field) -> Mode {
        mode::of(self.inference, field)
    }

    fn own_word(&self) -> &str {
        last_word(&self.noun)
    }

    /// Whether the parameter names the thing, as `{floating_ip}` does, and not a property of it.
    fn is_noun(&self, parameter: &str) -> bool {
        last_word(parameter) == self.own_word()
    }

    fn is_usable(&self, field: &Field<'d>) -> bool {
        // An optional input that never comes back is about something else, whatever its name.
        let case = Case::new(self.inference, field);
        let is_lost =
            case.denies(reading::RETURNED) && case.mode == Mode::Optional && !self.sought.is_chosen;
        // A number is no UUID, if the object has a number to offer.
        let is_numbered = |other: &Field| other.r#type == Type::Integer && ID.is(&other.name);
        let is_misfit = matches!(self.sought.form, Form::Integer)
            && field.r#type == Type::String
            && self.fields.iter().any(is_numbered);
        field.r#type.can_be_key() && !field.has(Use::Addresses) && !is_lost && !is_misfit
    }

    fn named(&self, name: &str) -> Option<Candidate<'a, 'd>> {
        let among = |fields: &'a [Field<'d>]| {
            let namesakes = fields.iter().filter(|field| {
                (field.name == name || is_same_name(&field.wire, name)) && self.is_usable(field)
            });
            namesakes.min_by_key(|field| field.name != name)
        };
        if let Some(field) = among(self.fields) {
            let path = vec![field.name.clone()];
            return Some(Candidate { path, field });
        }
        let mut holders = self.fields.iter().filter(|field| is_holder(field));
        holders.find_map(|holder| {
            let field = among(&holder.children)?;
            let path = vec![holder.name.clone(), field.name.clone()];
            Some(Candidate { path, field })
        })
    }

    /// The same, unless it refers to something else, as a `provider_id` that the user sets does in a
    /// `provider` with an id of its own.
    fn own(&self, name: &str) -> Option<Names> {
        let Candidate { path, field } = self.named(name)?;
        let has_own_id = || {
            let id = self.named("id").filter(|_| !self.sought.is_chosen);
            id.is_some_and(|id| self.mode(id.field) == Mode::Computed)
        };
        let stem = field.name.strip_suffix("_id");
        let is_reference = stem.is_some_and(|stem| self.is_noun(stem))
            && self.mode(field) != Mode::Computed
            && has_own_id();
        (!is_reference).then_some(path)
    }

    fn id(&self) -> Option<Candidate<'a, 'd>> {
        let of_noun = [&self.noun, self.own_word()].map(|noun| format!("{noun}_id"));
        let bare = ID.iter().find_map(|name| self.named(name));
        bare.or_else(|| of_noun.iter().find_map(|name| self.named(name)))
    }

    /// The object's name, best one that users set; none for a parameter that is an id.
    fn name(&self, parameter: &str) -> Option<Names> {
        let synonyms = LOGIN.iter().filter(|_| USER.is(last_word(parameter)));
        let found = synonyms
            .chain(NAME.iter())
            .filter(|_| !ends_in_id(parameter))
            .filter_map(|name| self.named(name))
            .filter(|found| !Case::new(self.inference, found.field).affirms(secrets::SENSITIVE))
            .min_by_key(|found| self.mode(found.field) == Mode::Computed);
        Some(found?.path)
    }
}
