//! The parameters of a data source or a list.

use super::fill::{self, Fill, name_of};
use super::name::{ungrouped, without_x};
use crate::infer::arguments::Argument;
use crate::infer::family::Op;
use crate::infer::fields::field::Field;
use crate::infer::keys::{self, Key, Sought};
use crate::infer::paging::is_paging_parameter;
use crate::infer::resource_names;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::Parameter;
use crate::spec::{Paging, Place};

pub struct Asked<'a, 'd> {
    pub inference: &'a Inference<'d>,
    pub fields: &'a [Field<'d>],
    pub read: Op<'d>,
    pub parameter: &'d Parameter<'d>,
    pub paging: Option<&'a Paging>,
    /// The name of the field that is the whole response, if that is not an object.
    pub whole: Option<&'a str>,
}

const ASKED: &[Rule<fn(&Asked) -> Option<Fill>>] = &[
    rule!(
        paging_of_list,
        "the parameter pages the list, and the provider reads every page"
    ),
    rule!(
        fixed_for_lookup,
        "the parameter has only one value, or a default that need not vary"
    ),
    rule!(key_of_lookup, "the parameter is the object's key", evident),
    rule!(
        filter_or_parent,
        "the parameter is required, or is in the query or the body",
        evident
    ),
    rule!(
        namespace_of_lookup,
        "the header selects a scope, such as a tenant"
    ),
];

pub fn fill(asked: &Asked) -> Option<Proposal<Fill>> {
    asked.inference.first(ASKED, |rule| rule(asked))
}

impl Asked<'_, '_> {
    /// Two parameters may come to one name, and a filter may be named like the result.
    pub fn argument(&self, mut name: String) -> Fill {
        let namesake = |name: &str| self.fields.iter().find(|field| field.name == name);
        while Some(&*name) == self.whole || namesake(&name).is_some_and(Field::is_input) {
            name.push_str("_filter");
        }
        let is_required = self.parameter.required;
        Fill::Argument(Argument {
            is_required,
            addresses: is_required || namesake(&name).is_none(),
            name,
        })
    }
}

/// `?page=` and `?per_page=`.
fn paging_of_list(asked: &Asked) -> Option<Fill> {
    let (parameter, paging) = (asked.parameter, asked.paging?);
    let pages = paging.parameter() == Some(parameter.name) || is_paging_parameter(parameter.name);
    let is_in_body = parameter.place == Place::Body;
    (pages && parameter.place == Place::Query
        || is_in_body && (pages || is_paging_parameter(ungrouped(parameter.name))))
    .then(|| fill::first_page(asked.inference.api, asked.read, parameter))
}

/// A required `api-version` with a default.
fn fixed_for_lookup(asked: &Asked) -> Option<Fill> {
    fill::evident_value(asked.inference.api, asked.parameter)
}

/// `{pet_id}` in `GET /pets/{pet_id}` is the response's `id`.
fn key_of_lookup(asked: &Asked) -> Option<Fill> {
    let (parameter, route) = (asked.parameter, &asked.read.route);
    let is_own = parameter.place == Place::Path && route.own_parameter() == Some(parameter.name);
    if !is_own || asked.whole.is_some() {
        return None;
    }
    let whole_name = resource_names::whole_name(asked.inference, asked.fields, asked.read, false);
    if whole_name.is_some() && parameter.pattern.is_none() {
        return Some(asked.argument(resource_names::id_name(asked.read)));
    }
    let sought = Sought {
        parameter: fill::plain_name(parameter),
        noun: route.last_literal(),
        schema: &asked.inference.api.schema(&parameter.schema),
        description: parameter.description,
        is_scoped: false,
        is_chosen: false,
    };
    match keys::held(asked.inference, asked.fields, &sought)?
        .value
        .key
    {
        Key::Held(mut path) if path.len() == 1 => Some(asked.argument(path.remove(0))),
        _ => None,
    }
}

/// `GET /shops/{shop}/pets?colour=`.
fn filter_or_parent(asked: &Asked) -> Option<Fill> {
    let parameter = asked.parameter;
    (parameter.required || matches!(parameter.place, Place::Query | Place::Body))
        .then(|| asked.argument(name_of(asked.read, parameter)))
}

/// An optional `X-Tenant`.
fn namespace_of_lookup(asked: &Asked) -> Option<Fill> {
    fill::is_namespace_header(asked.inference.api, asked.parameter)
        .then(|| asked.argument(without_x(asked.parameter.name)))
}
