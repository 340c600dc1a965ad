//! Which field holds the parameter that tells an object from its siblings.

mod described;
mod search;

use described::{name_or_id, subject_of_description};
pub use search::Sought;
use search::{Candidate, Search};

use super::attributes::case::Case;
use super::attributes::{mode, reading, secrets, writing};
use super::body::Body;
use super::family::Family;
use super::fields::field::{self, Field, Use};
use super::rule::{Inference, Proposal, Rule, rule};
use super::shapes::parts::is_own_part;
use super::vocabulary::{
    CHOSEN_KEY, EMAIL_ADDRESS, ID, IP_ADDRESS, LOGIN, MAIN, NAME, NUMBER, USER, ends_in_id,
};
use crate::base::names::{self, singular, snake};
use crate::base::words::{endings, last_word};
use crate::openapi::normalise::Form;
use crate::spec::{Mode, Names, Type};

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
    rule!(name_or_id, "the parameter is described as a name or an id"),
    rule!(
        end_of_name,
        "the parameter is the last segment of the object's name"
    ),
    rule!(
        same_name,
        "the parameter and the attribute have the same name",
        evident
    ),
    rule!(
        argument_for_id,
        "the parameter is the id of what this argument names, and the create returns no id"
    ),
    rule!(
        parameter_ends_in_it,
        "the parameter's name ends in the attribute's name",
        evident
    ),
    rule!(
        it_ends_in_parameter,
        "the attribute's name ends in the parameter's name"
    ),
    rule!(
        subject_of_description,
        "the parameter's description names the attribute"
    ),
    rule!(name_of_part, "a nested attribute has the parameter's name"),
];

const BY_KIND: &[Rule<Finds>] = &[
    rule!(
        object_address,
        "the parameter is an address, so it is assumed to be the object's address"
    ),
    rule!(
        object_number,
        "the parameter is assumed to be the object's number"
    ),
    rule!(
        name_before_id,
        "the parameter looks like a name, so it is assumed to be the object's name"
    ),
    rule!(object_id, "the parameter is assumed to be the object's id"),
    rule!(
        ending_of_noun,
        "the parameter is named for the object, and ends in the attribute's name"
    ),
    rule!(
        object_name,
        "the object has no id, so the parameter is assumed to be its name"
    ),
    rule!(
        named_as_noun,
        "the object has no id, and this computed attribute is named for the object"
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
        "no body has the parameter, so it becomes an argument"
    ),
    rule!(
        key_from_answer,
        "no documented body has the parameter, so its value comes from the create response's Location header or body"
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
            || USER.is(choices[0]) && NAME.is(choices[0]) && path.iter().all(|text| LOGIN.is(text))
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

/// Whether a name that the create may leave out would then never be learnt.
pub fn must_be_given<'d>(inference: &Inference<'d>, family: &Family<'d>, key: &Field) -> bool {
    let is_silent = family.create.is_some_and(|create| {
        let is_empty = |body: Body<'d>| body.is_object() && body.names(inference.api).is_empty();
        (create.response.is_none() || Body::response(inference.api, create).is_some_and(is_empty))
            && !create.gives_location()
            && create.answers("200")
    });
    is_silent
        && (NAME.ends(&key.name) || key.name == singular(&snake(family.noun())))
        && !ID.is(&key.name)
        && key.sides.create.is_some()
        && mode::of(inference, key) == Mode::Optional
}

/// `{book}` in `/shelves/{shelf}/books/{book}`, where `name` is that whole path.
fn end_of_name(search: &Search, parameter: &str) -> Option<Names> {
    let id = search
        .fields
        .iter()
        .find(|field| field.has(Use::LastSegment))?;
    search
        .own(parameter)
        .is_none()
        .then(|| vec![id.name.clone()])
}

/// `{slug}` and `slug`.
fn same_name(search: &Search, parameter: &str) -> Option<Names> {
    search.own(parameter)
}

/// `/bindings/{role_id}`, where the create takes `role` and answers with neither that nor an `id`.
fn argument_for_id(search: &Search, parameter: &str) -> Option<Names> {
    let stem = parameter
        .strip_suffix("_id")
        .filter(|stem| !search.is_noun(stem))?;
    let id = search.id().filter(|_| !search.sought.is_chosen)?.field;
    let is_untold = id.presence()?.around.written && id.sides.written.is_none() && !id.is_input();
    let mut arguments = search
        .fields
        .iter()
        .filter(|field| field.sides.create.is_some());
    let argument = arguments.find(|field| field.name == stem && field.r#type == id.r#type)?;
    is_untold.then(|| vec![argument.name.clone()])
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
    let of_noun = of_noun.or_else(|| search.qualified_id().filter(|_| ID.is(last)));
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

/// `{ip}` and `address`; or a parameter with `format: email`, and `email`.
fn object_address(search: &Search, parameter: &str) -> Option<Names> {
    let format = search.sought.schema.format.as_deref();
    // `{floating_ip}` names the thing, and may well be its id.
    let by_name =
        Some(last_word(parameter)).filter(|_| !search.is_noun(parameter) || search.id().is_none());
    let kinds = [&IP_ADDRESS, &EMAIL_ADDRESS].into_iter();
    let kinds = kinds.filter(|kind| format.or(by_name).is_some_and(|word| kind.is(word)));
    let mut found = kinds
        .flat_map(|kind| kind.iter())
        .filter_map(|name| search.named(name));
    let found = found.next().filter(|_| !search.sought.is_chosen)?;
    (format.is_some() || !parameter.ends_with(&found.field.name)).then_some(found.path)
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
                || matches!(sought.schema.form, Form::String) && id_is_number()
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

/// `{pet}` and `name`, or a required `label`, with no `id`.
fn object_name(search: &Search, parameter: &str) -> Option<Names> {
    let is_required = |found: &Candidate| search.mode(found.field) == Mode::Required;
    let labels = CHOSEN_KEY.iter().filter(|_| search.is_noun(parameter));
    let label = || {
        Some(
            labels
                .filter_map(|name| search.named(name))
                .find(is_required)?
                .path,
        )
    };
    search
        .name(parameter)
        .or_else(label)
        .filter(|_| !search.sought.is_chosen)
}

/// `/api-keys/{id}`, whose objects have a `key` that every read shows, and no `id`.
fn named_as_noun(search: &Search, _: &str) -> Option<Names> {
    let found = search
        .named(search.own_word())
        .filter(|_| !search.sought.is_chosen)?;
    let case = Case::new(search.inference, found.field);
    let is_secret = |field| Case::new(search.inference, field).affirms(secrets::SENSITIVE);
    // Beside a secret that is shown once, a key that every read shows is the public half.
    let has_secret_half = (search.fields.iter())
        .any(|other| !other.is_input() && other.sides.read.is_none() && is_secret(other));
    let is_shown = !case.denies(reading::RETURNED) && (has_secret_half || !is_secret(found.field));
    (is_shown && case.mode == Mode::Computed).then_some(found.path)
}

/// `/topics/{topic_name}` and `spec.topic_name`, `topic_info.name` or `primary.name`; but not
/// `owner.name`, unless the object has nothing else to be known by.
fn name_of_part(search: &Search, parameter: &str) -> Option<Names> {
    let is_unnamed = search.id().is_none() && search.name(parameter).is_none();
    let mut names = [parameter].into_iter().chain(endings(parameter));
    names.find_map(|name| {
        // The noun alone, as in `{topic}`, does not say which property is meant.
        let is_key = ends_in_id(name) || NAME.is(last_word(name));
        let parts = (search.fields.iter())
            .filter(|part| is_key && part.r#type.is_object() && !part.is_variant());
        let named = parts.filter_map(|part| {
            let child = part.children.iter().find(|child| child.name == name)?;
            (search.is_usable(child) && !search.sought.is_chosen).then_some((part, child))
        });
        let named: Vec<_> = named.collect();
        let is_own = |part: &Field| {
            let is_its_name = name == parameter && name.contains('_');
            (is_own_part(&part.name, &search.noun) || MAIN.is(&part.name))
                && (is_unnamed || is_its_name)
        };
        let (part, child) = match &named[..] {
            [only] if is_unnamed && only.0.is_input() && !ends_in_id(name) => only,
            all => all.iter().find(|(part, _)| is_own(part))?,
        };
        Some(vec![part.name.clone(), child.name.clone()])
    })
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
