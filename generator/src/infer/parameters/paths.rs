//! The parameters in the paths of a resource's operations.

use super::fill::{self, Fill, in_path, name_of};
use super::name::property_names;
use crate::base::names::{singular, snake};
use crate::infer::arguments::Argument;
use crate::infer::attributes::mode;
use crate::infer::family::{Family, Op};
use crate::infer::fields::field::{self, Field};
use crate::infer::keys::{self, Key, Sought};
use crate::infer::operations::routes::noun;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{NAME, ends_in_id};
use crate::openapi::normalise::{Method, Parameter};
use crate::spec::{Mode, Source};

/// A parameter of the item's path that names something around the object.
pub struct Parent<'a, 'd> {
    pub inference: &'a Inference<'d>,
    pub family: &'a Family<'d>,
    pub fields: &'a [Field<'d>],
    pub item: Op<'d>,
    pub parameter: &'d Parameter<'d>,
}

const PARENT: &[Rule<fn(&Parent) -> Option<Fill>>] = &[
    rule!(parent_with_one_choice, keyword "enum", "the parameter can have only one value"),
    rule!(
        parent_chosen_by_server,
        "the create's path lacks the parameter, and responses contain its value"
    ),
    rule!(
        part_of_key,
        "the item's path ends in several parameters, and the create request has this one"
    ),
    rule!(
        parent_argument,
        "the parameter identifies a parent",
        evident
    ),
];

/// A parameter in another operation's path.
pub struct Elsewhere<'a, 'd> {
    pub inference: &'a Inference<'d>,
    pub fields: &'a [Field<'d>],
    pub operation: Op<'d>,
    pub parameter: &'d Parameter<'d>,
    /// What fills its counterpart in the item's path.
    pub counterpart: Option<&'a Source>,
    /// That counterpart, if it is the key and this operation is not the create.
    pub key: Option<&'d Parameter<'d>>,
}

const ELSEWHERE: &[Rule<fn(&Elsewhere) -> Option<Fill>>] = &[
    rule!(
        other_key,
        "the parameter is named for a property other than the key in the item's path"
    ),
    rule!(
        as_in_item_path,
        "the item's path has the same parameter",
        evident
    ),
    rule!(
        other_parent,
        "the parameter identifies a parent that the item's path lacks"
    ),
];

pub fn parent(parent: &Parent) -> Option<Proposal<Fill>> {
    parent.inference.first(PARENT, |rule| rule(parent))
}

pub fn elsewhere(elsewhere: &Elsewhere) -> Option<Proposal<Fill>> {
    elsewhere.inference.first(ELSEWHERE, |rule| rule(elsewhere))
}

/// `POST /pets/{name}`, beside `GET /pets/{pet_id}`: the paths only look alike.
pub fn is_named_then_assigned(family: &Family) -> bool {
    let Some((create, item)) = family.create.zip(family.item()) else {
        return false;
    };
    let is_id = |text: &str| ends_in_id(&snake(text)) && !NAME.occurs_in(text);
    create.method == Method::Post
        && create.route.key() == item.route.key()
        && create
            .route
            .own_parameter()
            .is_some_and(|text| NAME.ends(text))
        && item.route.own_parameter().is_some_and(is_id)
}

/// The parameter that tells the object from its siblings: the path's last, or one in the query.
pub fn own_parameter<'d>(family: &Family<'d>, item: Op<'d>) -> Option<&'d Parameter<'d>> {
    let in_create = family
        .create
        .map_or(0, |operation| operation.route.parameter_count());
    let post = family
        .create
        .filter(|operation| operation.method == Method::Post);
    let goes_further = item.route.parameter_count() > in_create;
    let is_keyed = goes_further && (item.method == Method::Post || post.is_some());
    if item.route.own_parameter().is_some() || is_keyed {
        return in_path(item).next_back();
    }
    family.query_key()
}

/// Each parameter in an operation's path, with its counterpart in the item's path: the one in the
/// same place, or of the same name, or else one that is left over.
pub fn counterparts<'d>(
    operation: Op<'d>,
    item: Op<'d>,
) -> Vec<(&'d Parameter<'d>, Option<&'d Parameter<'d>>)> {
    let mut spare: Vec<_> = in_path(item).collect();
    let (mut pairs, mut unmatched) = (Vec::new(), Vec::new());
    for parameter in in_path(operation) {
        let same_place = |other: &&Parameter| {
            operation.route.position(parameter.name).is_some_and(|at| {
                item.route.position(other.name) == Some(at)
                    && operation.route.key_of(at) == item.route.key_of(at)
            })
        };
        let same_name = |other: &&Parameter| name_of(item, other) == name_of(operation, parameter);
        let by_place = spare.iter().position(same_place);
        match by_place.or_else(|| spare.iter().position(same_name)) {
            Some(index) => pairs.push((parameter, Some(spare.remove(index)))),
            None => unmatched.push(parameter),
        }
    }
    // A create never takes the item's own parameter by elimination; other operations end in it.
    let is_item = operation.route.own_parameter().is_some();
    spare.retain(|other| is_item || item.route.own_parameter() != Some(other.name));
    pairs.extend(
        unmatched
            .into_iter()
            .rev()
            .map(|parameter| (parameter, spare.pop())),
    );
    pairs
}

/// Whether the create's path has another kind of parent in the place of this one of the item's:
/// `POST /organizations/{organization_id}/boards` for `/teams/{team_id}/boards/{id}`.
pub fn is_under_other_parent<'d>(create: Op<'d>, item: Op<'d>, parent: &Parameter<'d>) -> bool {
    let kind = |operation: Op, parameter: &Parameter| {
        let before = operation.route.position(parameter.name)?.checked_sub(1)?;
        Some(singular(&snake(operation.route.0[before].literal()?)))
    };
    counterparts(create, item)
        .into_iter()
        .any(|(parameter, counterpart)| {
            counterpart.is_some_and(|other| other.name == parent.name)
                && name_of(create, parameter) != name_of(item, parent)
                && kind(create, parameter)
                    .zip(kind(item, parent))
                    .is_some_and(|(a, b)| a != b && b != noun(item))
        })
}

/// `/{version}/pets/{id}`, with `enum: [v2]`.
fn parent_with_one_choice(parent: &Parent) -> Option<Fill> {
    fill::only_choice(parent.inference.api, parent.parameter)
}

/// `POST /pets` answers `{shop_id}`, and the item is `/shops/{shop_id}/pets/{id}`.
fn parent_chosen_by_server(parent: &Parent) -> Option<Fill> {
    let create = parent.family.create?;
    let has_place = create.route.parameter_count() + 1 >= parent.item.route.parameter_count();
    if has_place && !is_under_other_parent(create, parent.item, parent.parameter) {
        return None;
    }
    let name = name_of(parent.item, parent.parameter);
    let held = parent.fields.iter().find(|field| field.name == name)?;
    let is_output = mode::of(parent.inference, held) == Mode::Computed;
    (is_output && held.r#type.can_be_key()).then_some(Fill::ChosenParent(name))
}

/// `{rr_name}` in `/records/{rr_name}/{rr_type}`, where `POST /records` takes `{name, type}`.
fn part_of_key(parent: &Parent) -> Option<Fill> {
    let (route, parameter) = (&parent.item.route, parent.parameter.name);
    let is_above = parent.family.create?.route.key() == route.collection_key();
    if !is_above || !route.last_parameters().contains(&parameter) {
        return None;
    }
    let is_sent = |field: &Field| field.sides.create.is_some() && field.r#type.can_be_key();
    let mut names = property_names(parameter).into_iter();
    let name = names.find(|name| {
        parent
            .fields
            .iter()
            .any(|field| field.name == *name && is_sent(field))
    })?;
    Some(Fill::Argument(Argument::addressing(name)))
}

/// `{shop}` in `/shops/{shop}/pets/{id}`.
fn parent_argument(parent: &Parent) -> Option<Fill> {
    let name = name_of(parent.item, parent.parameter);
    Some(Fill::Argument(Argument::addressing(name)))
}

/// `{id}` in `DELETE /pets/{id}`, beside `GET /pets/{name}`, where the read shows both.
fn other_key(elsewhere: &Elsewhere) -> Option<Fill> {
    let Elsewhere {
        inference,
        fields,
        operation,
        parameter,
        ..
    } = *elsewhere;
    let (name, key) = (snake(parameter.name), snake(elsewhere.key?.name));
    // `{id_or_name}` takes either, and `{pet}` does not say which.
    let is_id = |name: &str| (ends_in_id(name) != NAME.occurs_in(name)).then(|| ends_in_id(name));
    if is_id(&name)? == is_id(&key)? {
        return None;
    }
    let route = &operation.route;
    let sought = Sought {
        parameter: parameter.name,
        noun: route.0[..route.position(parameter.name)?]
            .last()?
            .literal()?,
        schema: &inference.api.schema(&parameter.schema),
        description: parameter.description,
        is_scoped: false,
        is_chosen: false,
    };
    let found = keys::held(inference, fields, &sought)?.value;
    let Key::Held(path) = found.key else {
        return None;
    };
    let held = field::at(fields, &path)?;
    (found.is_sure && held.sides.read.is_some() && !held.is_key())
        .then_some(Fill::From(Source::Attribute(path)))
}

/// `{id}` in `PUT /pets/{id}`, beside `GET /pets/{pet_id}`.
fn as_in_item_path(elsewhere: &Elsewhere) -> Option<Fill> {
    Some(Fill::From(elsewhere.counterpart?.clone()))
}

/// `{shop}` in `POST /shops/{shop}/pets`, beside `GET /pets/{id}`.
fn other_parent(elsewhere: &Elsewhere) -> Option<Fill> {
    let name = name_of(elsewhere.operation, elsewhere.parameter);
    Some(Fill::OtherParent(Argument::addressing(name)))
}
