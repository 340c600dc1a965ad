//! What can fill a parameter, and what a parameter says by itself.

use serde_json::Value as Json;

use super::name::ungrouped;
use crate::base::names::{self, singular, snake, snake_text};
use crate::infer::arguments::Argument;
use crate::infer::family::Op;
use crate::infer::paging::is_paging_parameter;
use crate::infer::vocabulary::{
    API_VERSION, BARE_KEY, LOCATION, NO_PLACE, OFFSET, OWN_HEADER, PAGE, PAGE_SIZE, PARTITION,
    SCOPE, VERSION, WHEREABOUTS, mentions_secret,
};
use crate::openapi::normalise::{Api, Form, Parameter};
use crate::spec::{Names, Place, Source, plain_text};

#[derive(Clone)]
pub enum Fill {
    /// A field that is there, or something that the engine supplies.
    From(Source),
    Argument(Argument),
    /// An argument for a parent that the item's path lacks.
    OtherParent(Argument),
    /// An output of this name, which names a parent that the server chooses.
    ChosenParent(String),
    /// It is left out.
    Nothing,
}

impl Fill {
    /// The path of the field that it is.
    pub fn field(&self) -> Option<Names> {
        match self {
            Self::From(Source::Attribute(path)) => Some(path.clone()),
            Self::Argument(argument) | Self::OtherParent(argument) => {
                Some(vec![names::attribute(&argument.name)])
            }
            Self::ChosenParent(name) => Some(vec![name.clone()]),
            Self::From(_) | Self::Nothing => None,
        }
    }
}

/// A parent's parameter as an attribute's name. `{id}` after `/teams` is `team_id`.
pub fn name_of(operation: Op, parameter: &Parameter) -> String {
    let (route, name) = (&operation.route, names::attribute(plain_name(parameter)));
    let position = route.position(parameter.name);
    let before = position.and_then(|position| route.0.get(position.checked_sub(1)?)?.literal());
    let is_last = route.own_parameter() == Some(parameter.name);
    match before.filter(|_| !is_last && BARE_KEY.is(&name) && parameter.pattern.is_none()) {
        Some(word) => names::attribute(&format!("{}_{name}", singular(&snake(word)))),
        None => name,
    }
}

/// A gRPC gateway tells paths apart by numbering a parameter, as in `name_1`, and names one that
/// the body has too by its place there, as in `book.name`.
pub fn plain_name<'d>(parameter: &Parameter<'d>) -> &'d str {
    if parameter.pattern.is_none() {
        return parameter.name;
    }
    let name = ungrouped(parameter.name);
    name.rsplit_once('_')
        .filter(|(_, end)| end.parse::<u32>().is_ok())
        .map_or(name, |(start, _)| start)
}

pub fn in_path<'d>(operation: Op<'d>) -> impl DoubleEndedIterator<Item = &'d Parameter<'d>> {
    let parameters = operation.parameters.iter();
    parameters.filter(|parameter| parameter.place == Place::Path)
}

/// The value of a required parameter that leaves no choice.
pub fn only_choice<'d>(api: &Api<'d>, parameter: &Parameter<'d>) -> Option<Fill> {
    let schema = api.schema(&parameter.schema);
    let [only] = &schema.choices[..] else {
        return None;
    };
    parameter.required.then(|| constant(plain_text(only)))
}

/// The same, or the default of a required header or version.
pub fn evident_value<'d>(api: &Api<'d>, parameter: &Parameter<'d>) -> Option<Fill> {
    only_choice(api, parameter).or_else(|| {
        let default = api
            .schema(&parameter.schema)
            .default
            .or_else(|| documented_version(api, parameter))?;
        let is_technical = parameter.place == Place::Header || VERSION.occurs_in(parameter.name);
        (parameter.required && is_technical).then(|| constant(plain_text(default)))
    })
}

/// Azure's `api-version` takes the version of the document, which is a date.
fn documented_version<'d>(api: &Api<'d>, parameter: &Parameter) -> Option<&'d Json> {
    let version = &api.document.tree["info"]["version"];
    let parts = version.as_str()?.split('-').take(3);
    let is_date = parts
        .map(|part| part.parse::<u16>().map(|_| part.len()))
        .eq([Ok(4), Ok(2), Ok(2)]);
    (is_date && API_VERSION.ends(parameter.name)).then_some(version)
}

/// The first page's value for a paging parameter that may not be left out. Nor may a limit that is
/// the list's only paging parameter, since no other page has the rows beyond it.
pub fn first_page<'d>(api: &Api<'d>, list: Op<'d>, parameter: &Parameter<'d>) -> Fill {
    let schema = api.schema(&parameter.schema);
    let mut paging = list
        .parameters
        .iter()
        .filter(|other| is_paging_parameter(other.name));
    let is_only_limit = schema.maximum.is_some() && paging.all(|other| PAGE_SIZE.is(other.name));
    if !parameter.required && !is_only_limit || matches!(schema.form, Form::String) {
        return Fill::Nothing;
    }
    let (bound, usual) = match ungrouped(parameter.name) {
        name if PAGE_SIZE.is(name) => (&schema.maximum, "100"),
        name if PAGE.occurs_in(name) && !OFFSET.is(name) => (&schema.minimum, "1"),
        _ => (&None, "0"),
    };
    let bound = bound.as_ref().map(|(limit, _)| limit.clone());
    constant(
        bound
            .or(schema.default.map(plain_text))
            .unwrap_or(usual.into()),
    )
}

/// Whether a header's name or description says that it chooses where objects are.
pub fn is_namespace_header<'d>(api: &Api<'d>, parameter: &Parameter<'d>) -> bool {
    if parameter.place != Place::Header || mentions_secret(parameter.name) {
        return false;
    }
    let described = format!("_{}_", snake_text(parameter.description));
    let says_where = [SCOPE, LOCATION, PARTITION]
        .iter()
        .any(|words| words.occurs_in(parameter.name))
        || WHEREABOUTS
            .iter()
            .any(|phrase| described.contains(&format!("_{phrase}_")));
    says_where
        && !NO_PLACE.occurs_in(parameter.name)
        && matches!(
            api.schema(&parameter.schema).form,
            Form::String | Form::Integer
        )
}

/// Whether the engine or a security scheme supplies this parameter.
pub fn is_supplied(api: &Api, parameter: &Parameter) -> bool {
    let schemes = api.document.tree["components"]["securitySchemes"].as_object();
    let carriers = schemes.into_iter().flatten();
    let mut carriers = carriers.filter_map(|(_, scheme)| scheme["name"].as_str());
    parameter.place == Place::Header && OWN_HEADER.is(parameter.name)
        || carriers.any(|name| name.eq_ignore_ascii_case(parameter.name))
}

fn constant(text: String) -> Fill {
    Fill::From(Source::Constant(text))
}
