//! The query, header and cookie parameters of a resource's operations.

use super::fill::{self, Fill};
use super::name::{ungrouped, without_x};
use crate::base::names;
use crate::infer::arguments::Argument;
use crate::infer::attributes::mode;
use crate::infer::attributes::protocol;
use crate::infer::family::{Family, Op};
use crate::infer::fields::field::{Field, FieldKind, Use};
use crate::infer::paging::is_paging_parameter;
use crate::infer::resource_names;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{
    API_VERSION, CALLER, CONDITION, FILTER, ID, IF_MATCH, PRESENTATION, SET_ASIDE, SHOWS, STATUS,
    UNFILTERED, UPDATE_MASK, VERSION,
};
use crate::openapi::normalise::{Api, Form, Method, Parameter};
use crate::spec::{Mode, Place, Source, plain_text};

pub struct Other<'a, 'd> {
    pub inference: &'a Inference<'d>,
    pub family: &'a Family<'d>,
    pub fields: &'a [Field<'d>],
    pub operation: Op<'d>,
    pub parameter: &'d Parameter<'d>,
    /// The key, if it fills the item's parameter of the same name.
    pub key: Option<&'a Source>,
}

const OTHER: &[Rule<fn(&Other) -> Option<Fill>>] = &[
    rule!(
        conditional_write,
        "the header takes the ETag of the preceding read"
    ),
    rule!(
        idempotency_key,
        "the parameter is an idempotency key, which makes the request safe to repeat"
    ),
    rule!(
        update_mask,
        "the parameter lists the properties that change"
    ),
    rule!(
        chooses_id,
        "the parameter gives the last segment of the new object's name"
    ),
    rule!(
        key_again,
        "the parameter is the key, as in the item's operation"
    ),
    rule!(
        paging_of_search,
        "the parameter pages the list that the provider searches"
    ),
    rule!(
        fixed_value,
        "the parameter has only one value, or a default that need not vary"
    ),
    rule!(
        output_to_quote,
        "the parameter sends a computed attribute, such as a version, back to the server"
    ),
    rule!(
        beside_property,
        "the same request has a body property of this name, which may need another value"
    ),
    rule!(required_parameter, keyword "required", "the operation requires the parameter"),
    rule!(
        scope,
        "both the create and the item's operation accept the parameter"
    ),
    rule!(
        namespace_header,
        "every operation accepts the header, which selects a scope such as a tenant"
    ),
    rule!(
        query_for_body,
        "the write has no body, so its query holds the properties"
    ),
    rule!(
        filter_scopes_key,
        "the parameter selects one of the objects that share this key"
    ),
    rule!(
        filter_hides_rows,
        "without the parameter, the list that the provider searches would omit items"
    ),
];

pub fn fill(other: &Other) -> Option<Proposal<Fill>> {
    other.inference.first(OTHER, |rule| rule(other))
}

impl<'d> Other<'_, 'd> {
    fn is(&self, role: Option<Op<'d>>) -> bool {
        role == Some(self.operation)
    }

    fn is_also_in(&self, role: Option<Op<'d>>) -> bool {
        let mut parameters = role.into_iter().flat_map(|operation| &operation.parameters);
        parameters.any(|other| other.name == self.parameter.name)
    }

    fn name(&self) -> String {
        without_x(self.parameter.name)
    }

    fn is_plain_query(&self) -> bool {
        matches!(self.parameter.place, Place::Query | Place::Body)
            && !PRESENTATION.is(self.parameter.name)
    }

    fn is_scope(&self) -> bool {
        let (create, item) = (self.family.create, self.family.item());
        self.is_also_in(create) && self.is_also_in(item) && create != item
    }

    /// Who makes the call or why, the API's version, or a switch for how the call is answered. None
    /// of them picks an object.
    fn is_about_the_call(&self) -> bool {
        let schema = self.inference.api.schema(&self.parameter.schema);
        let is_switch = matches!(schema.form, Form::Boolean) && !self.parameter.required;
        let (name, is_header) = (self.parameter.name, self.parameter.place == Place::Header);
        is_header && (CALLER.ends(name) || VERSION.ends(name))
            || API_VERSION.ends(name)
            || is_switch && self.is_scope() && self.is_also_in(self.family.update)
    }

    fn stands_for_body(&self) -> bool {
        let is_write = self.is(self.family.create) || self.is(self.family.update);
        is_write && self.operation.request.is_none()
    }

    fn argument(&self) -> Fill {
        self.argument_named(self.name())
    }

    fn argument_named(&self, name: String) -> Fill {
        let (family, is_required) = (self.family, self.parameter.required);
        Fill::Argument(Argument {
            name,
            is_required: is_required && (self.is(family.create) || !self.stands_for_body()),
            addresses: match self.is_also_in(family.item()) {
                _ if self.is_about_the_call() => false,
                true => self.is_scope() || is_required,
                false => self.is(family.create) && !self.is_also_in(family.update),
            },
        })
    }
}

/// `If-Match` on an update or a delete. Any other condition is left out.
fn conditional_write(other: &Other) -> Option<Fill> {
    let is_later_write = other.operation.method != Method::Get && !other.is(other.family.create);
    match other.parameter.name {
        name if IF_MATCH.is(name) && is_later_write => Some(Fill::From(Source::EntityTag)),
        name => CONDITION.is(name).then_some(Fill::Nothing),
    }
}

/// `Idempotency-Key`, or a `requestId` that is described as one.
fn idempotency_key(other: &Other) -> Option<Fill> {
    let is_named = protocol::is_idempotency_key(other.parameter.name, other.parameter.description);
    is_named.then_some(Fill::From(Source::IdempotencyKey))
}

/// `PATCH /pets/{id}?updateMask=`.
fn update_mask(other: &Other) -> Option<Fill> {
    let is_mask = UPDATE_MASK.is(other.parameter.name) && other.is(other.family.update);
    is_mask.then_some(Fill::From(Source::UpdateMask))
}

/// `POST /books?bookId=`.
fn chooses_id(other: &Other) -> Option<Fill> {
    let chosen = resource_names::id_parameter(other.operation, other.family.item()?)?;
    let id = other
        .fields
        .iter()
        .find(|field| field.has(Use::LastSegment))?;
    (other.is(other.family.create) && chosen.name == other.parameter.name)
        .then(|| Fill::From(Source::Attribute(vec![id.name.clone()])))
}

/// `DELETE /pets?name=`, beside `GET /pets?name=`.
fn key_again(other: &Other) -> Option<Fill> {
    let key = other.key.filter(|_| !other.is(other.family.create))?;
    Some(Fill::From(key.clone()))
}

/// `GET /pets?limit=`, as the read.
fn paging_of_search(other: &Other) -> Option<Fill> {
    let is_search = other.family.search && other.is(other.family.read);
    (is_search && is_paging_parameter(ungrouped(other.parameter.name)))
        .then(|| fill::first_page(other.inference.api, other.operation, other.parameter))
}

/// A required `api-version` with a default.
fn fixed_value(other: &Other) -> Option<Fill> {
    fill::evident_value(other.inference.api, other.parameter)
}

/// `DELETE /pets/{id}?version=`, where responses show `version`.
fn output_to_quote(other: &Other) -> Option<Fill> {
    let is_late = !other.is_also_in(other.family.create) && !other.is_also_in(other.family.read);
    if !is_late {
        return None;
    }
    let name = other.name();
    let held = other.fields.iter().find(|field| field.name == name)?;
    let is_output = mode::of(other.inference, held) == Mode::Computed && held.r#type.can_be_key();
    // An optional `version` may as well choose which of the object's versions is deleted.
    let is_needed = other.parameter.required || protocol::is_revision(held);
    (is_output && is_needed).then(|| Fill::From(Source::Attribute(vec![name])))
}

/// `POST /pets?kind=`, whose body has `kind` too. They are one argument only where both say which
/// object is meant: the key, or another object's id.
fn beside_property(other: &Other) -> Option<Fill> {
    required_parameter(other).or_else(|| scope(other))?;
    let (family, name) = (other.family, other.name());
    let is_property =
        |field: &&Field| matches!(field.kind, FieldKind::Property(_)) && field.is_input();
    let mut properties = other.fields.iter().filter(is_property);
    let property = properties.find(|field| field.name == name)?;
    let shares_a_request = [
        (family.create, &property.sides.create),
        (family.update, &property.sides.update),
    ]
    .iter()
    .any(|(write, schema)| schema.is_some() && other.is_also_in(*write));
    let identifies = property.is_key() || ID.ends(&name) && property.r#type.can_be_key();
    (shares_a_request && !identifies).then(|| other.argument_named(format!("{name}_parameter")))
}

/// `X-Tenant`, with `required: true`.
fn required_parameter(other: &Other) -> Option<Fill> {
    other.parameter.required.then(|| other.argument())
}

/// `POST /pets?project=` and `GET /pets/{id}?project=`.
fn scope(other: &Other) -> Option<Fill> {
    (other.is_plain_query() && other.is_scope()).then(|| other.argument())
}

/// An optional `X-Tenant`, on the create and on the item's operations.
fn namespace_header(other: &Other) -> Option<Fill> {
    let is_everywhere =
        other.is_also_in(other.family.create) && other.is_also_in(other.family.item());
    let says_where = fill::is_namespace_header(other.inference.api, other.parameter);
    (is_everywhere && says_where && !other.is_about_the_call()).then(|| {
        Fill::Argument(Argument {
            name: other.name(),
            is_required: false,
            addresses: true,
        })
    })
}

/// `POST /pets?name=&colour=`.
fn query_for_body(other: &Other) -> Option<Fill> {
    (other.is_plain_query() && other.stands_for_body()).then(|| other.argument())
}

/// `GET /settings/{name}?filter[stage]=`, where the create takes a `stage` and a `name`.
fn filter_scopes_key(other: &Other) -> Option<Fill> {
    let (family, name) = (other.family, other.parameter.name);
    let is_argument = |field: &&Field| mode::of(other.inference, field) != Mode::Computed;
    let is_on_item = family.item()?.route.key() == other.operation.route.key();
    if !other.is_plain_query() || !is_on_item || other.is(family.create) {
        return None;
    }
    // A key that the server chooses needs no scope.
    other
        .fields
        .iter()
        .filter(is_argument)
        .find(|field| field.is_key())?;
    let wanted = names::attribute(ungrouped(name));
    let scope = other.fields.iter().filter(is_argument).find(|field| {
        field.word == wanted
            && field.sides.create.is_some()
            && field.r#type.can_be_key()
            && !field.is_key()
    })?;
    // By itself, `GET /secrets/{name}?version=` chooses what is shown of one object.
    let picks_object = FILTER.occurs_in(name) || other.is_also_in(family.delete);
    picks_object.then(|| Fill::From(Source::Attribute(vec![scope.name.clone()])))
}

/// `GET /milestones?state=`, whose default is `open`, or `?include_archived=`, as the read.
fn filter_hides_rows(other: &Other) -> Option<Fill> {
    if !other.family.search || !other.is(other.family.read) {
        return None;
    }
    let is_property = |name: &str| other.fields.iter().any(|field| field.word == name);
    unfiltered(other.inference.api, other.parameter, is_property).map(Fill::From)
}

/// What a list's parameter must be given for the list to show every row, if it hides some by default.
pub fn unfiltered<'d>(
    api: &Api<'d>,
    parameter: &Parameter<'d>,
    is_property: impl Fn(&str) -> bool,
) -> Option<Source> {
    if parameter.place != Place::Query || PRESENTATION.is(parameter.name) {
        return None;
    }
    let (name, schema) = (parameter.name, api.schema(&parameter.schema));
    let default = schema.default.map(plain_text);
    let choices = schema.choices.iter().filter(|choice| !choice.is_null());
    let choices: Vec<_> = choices.map(plain_text).collect();
    let filters_by_default = default.is_some()
        && (STATUS.is(ungrouped(name)) || is_property(&names::attribute(ungrouped(name))));
    let source = match choices.iter().find(|choice| UNFILTERED.is(choice)) {
        Some(all) => Source::Constant(all.clone()),
        None if !matches!(schema.form, Form::Boolean) => {
            (filters_by_default && choices.len() > 1).then_some(Source::EachOf(choices))?
        }
        None if SHOWS.occurs_in(name) && SET_ASIDE.ends(name) || UNFILTERED.is(name) => {
            Source::Constant("true".into())
        }
        None => filters_by_default.then(|| Source::EachOf(vec!["false".into(), "true".into()]))?,
    };
    (Some(&source) != default.map(Source::Constant).as_ref()).then_some(source)
}
