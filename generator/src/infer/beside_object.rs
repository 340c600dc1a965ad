//! What a create takes or gives besides the object.

use std::rc::Rc;

use super::attributes::case::Case;
use super::attributes::secrets::SENSITIVE;
use super::body::Body;
use super::family::{Family, Op};
use super::fields::build;
use super::fields::field::{self, Field, FieldKind, Presence, Use};
use super::fields::sides::{BySide, Sides};
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{ASIDE, ID, REHEARSAL};
use crate::base::names::{singular, snake};
use crate::base::words::is_same_name;
use crate::openapi::normalise::Method;
use crate::spec::{Encoding, Place, Type};

const JSON_BODY: &[Rule<fn(&Family) -> bool>] = &[
    rule!(
        body_left_out,
        "the document gives the create no body, and no other request sets any value"
    ),
    rule!(
        body_without_schema,
        "the create accepts JSON, and the document does not describe that JSON"
    ),
];

type Issues = for<'d> fn(&Inference<'d>, &Field<'d>) -> bool;

const ISSUED: &[Rule<Issues>] = &[rule!(
    secret_beside_object,
    "the create response has this secret next to the object"
)];

const KEY_ISSUED: &[Rule<fn(&str, &[String]) -> bool>] = &[rule!(
    key_beside_object,
    "the create response has the key under this name, outside the object"
)];

const ABOUT_REQUEST: &[Rule<fn(&Field) -> bool>] = &[rule!(
    request_switch,
    "the boolean controls the request, and is not a property of the object"
)];

/// The field's name, if it should be no attribute.
pub fn about_request(inference: &Inference, field: &Field) -> Option<Proposal<String>> {
    inference.first(ABOUT_REQUEST, |rule| {
        rule(field).then(|| field.name.clone())
    })
}

/// `validate_only`, with which a write would change nothing; but not a `dry_run` that is read back.
fn request_switch(field: &Field) -> bool {
    let is_optional = field
        .presence()
        .is_some_and(|it| !it.is_required && !it.is_required_in_update);
    is_optional
        && field.r#type == Type::Bool
        && field.sides.response().is_none()
        && REHEARSAL.is(&field.word)
}

/// Whether the document leaves out what this operation takes, or says that it takes nothing.
pub fn is_undescribed(write: Op) -> bool {
    write.request.as_ref().is_none_or(|content| {
        content.encoding == Some(Encoding::Json) && content.schema.node().is_none()
    })
}

pub fn json_body(inference: &Inference, family: &Family) -> Option<Proposal<bool>> {
    inference.first(JSON_BODY, |rule| rule(family).then_some(true))
}

/// `POST /pets` with no `requestBody`, no query and no update that has one.
fn body_left_out(family: &Family) -> bool {
    family.create.is_some_and(|create| {
        create.request.is_none()
            && create.method == Method::Post
            && create.route.own_parameter().is_none()
            && family.item().is_some_and(|item| item.path != create.path)
            && create
                .parameters
                .iter()
                .all(|parameter| parameter.place != Place::Query)
            && family.update.is_none_or(is_undescribed)
    })
}

/// `requestBody: {content: {application/json: {}}}`.
fn body_without_schema(family: &Family) -> bool {
    let create = family
        .create
        .filter(|operation| operation.request.is_some());
    create.is_some_and(is_undescribed) && family.update.is_none_or(is_undescribed)
}

/// Adds the argument that is the whole of such a body, and returns its name.
pub fn add_json_body<'d>(
    inference: &Inference<'d>,
    fields: &mut Vec<Field<'d>>,
    create: Op<'d>,
    has_update: bool,
) -> String {
    let is_taken = fields.iter().any(|field| field.name == "body");
    let name = field::free_name(fields, if is_taken { "request_body" } else { "body" });
    let sides = Sides {
        create: Some(Rc::default()),
        update: has_update.then(Rc::default),
        ..Sides::default()
    };
    fields.push(Field {
        kind: FieldKind::Body { has_update },
        description: "The request body, which the API's description does not specify.",
        uses: Vec::from_iter(create.request.is_none().then_some(Use::MayBeAbsent)),
        ..build::of_value(inference, &name, &sides)
    });
    name
}

/// Adds the secrets in a create's response that lie outside `envelope`, the path of its object.
pub fn add_issued<'d>(
    inference: &Inference<'d>,
    fields: &mut Vec<Field<'d>>,
    response: &Body<'d>,
    object: Option<&Body<'d>>,
) {
    let api = inference.api;
    let envelope = object.map_or(&[][..], |body| &body.envelope);
    // A response that is not the object is all outside it.
    let depths = 0..object.map_or(1, |_| envelope.len());
    for around in depths.filter_map(|depth| response.at(api, &envelope[..depth])) {
        for (wire, part) in around.children(api) {
            if envelope.starts_with(&part.envelope) || ASIDE.is(wire) {
                continue;
            }
            let mut issued = output_of_create(inference, wire, &part);
            let found = inference.first(ISSUED, |rule| rule(inference, &issued).then_some(()));
            let Some(way) = found.map(|ground| ground.with(part.way())) else {
                continue;
            };
            match fields.iter_mut().find(|field| field.name == issued.name) {
                Some(own) if own.is_input() || own.r#type != issued.r#type => {}
                Some(own) => own.issued_at = Some(way),
                None => {
                    issued.issued_at = Some(way);
                    fields.push(issued);
                }
            }
        }
    }
}

/// Tells a key that the server assigns where the create's response has it, if its object does not.
pub fn find_key<'d>(inference: &Inference<'d>, family: &Family<'d>, key: &mut Field<'d>) {
    let api = inference.api;
    let response = family.create.and_then(|create| Body::response(api, create));
    let is_untold = !key.is_input() && key.sides.written.is_none() && key.read_as.is_none();
    let Some(response) = response.filter(|_| is_untold) else {
        return;
    };
    let parameter = family.item().and_then(|item| item.route.own_parameter());
    let names = [
        snake(parameter.unwrap_or_default()),
        format!("{}_{}", singular(&snake(family.noun())), key.name),
    ];
    let mut beside = response
        .children(api)
        .into_iter()
        .filter(|(_, part)| part.schema.is_scalar());
    key.issued_at = beside.find_map(|(name, part)| {
        inference.first(KEY_ISSUED, |rule| rule(name, &names).then(|| part.way()))
    });
}

/// `{pet_id, pet: {name}}`, where the read shows an `id`. A bare `id` there may be a job's.
fn key_beside_object(name: &str, names_of_key: &[String]) -> bool {
    !ID.is(name) && names_of_key.iter().any(|other| is_same_name(other, name))
}

fn output_of_create<'d>(inference: &Inference<'d>, wire: &str, part: &Body<'d>) -> Field<'d> {
    let sides = Sides {
        written: Some(part.schema.clone()),
        ..Sides::default()
    };
    let presence = Presence {
        around: BySide::from_fn(|side| side.is_response()),
        is_at_top: true,
        ..Presence::default()
    };
    Field {
        kind: FieldKind::Property(presence),
        ..build::of_value(inference, wire, &sides)
    }
}

/// `{token: {id, name}, plain_token}`, or `{user: {...}, credentials: {key_id, secret}}`.
fn secret_beside_object<'d>(inference: &Inference<'d>, field: &Field<'d>) -> bool {
    let mut candidates = [field].into_iter().chain(&field.children);
    candidates.any(|field| Case::new(inference, field).affirms(SENSITIVE))
}
