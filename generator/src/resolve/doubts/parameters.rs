//! Parameters that nothing fills, or that may be filled with the wrong value.

use super::review::Review;
use crate::base::names::words;
use crate::infer::family::Role;
use crate::infer::fields::field::{self, FieldKind};
use crate::infer::paging::is_paging_parameter;
use crate::infer::parameters::fill::is_supplied;
use crate::infer::prose::mentions;
use crate::infer::vocabulary::{CALLER, CONDITION, ID, IDENTIFIER, NAME, PRESENTATION, SCOPE};
use crate::openapi::normalise::{Form, Parameter};
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::spec::{Attribute, Mode, Operation, Place, Type};

pub fn check(review: &Review) {
    guessed_key(review);
    let resource = review.resource;
    let calls = [
        &resource.create,
        &resource.read,
        &resource.update,
        &resource.delete,
    ];
    for (role, call) in Role::ALL.into_iter().zip(calls) {
        let Some((operation, call)) = review.family.get(role).zip(call.as_ref()) else {
            continue;
        };
        for parameter in &operation.parameters {
            unsent(review, call, parameter);
        }
    }
}

fn unsent<'d>(review: &Review<'_, 'd>, call: &Operation, parameter: &Parameter<'d>) {
    let name = parameter.name;
    let is_about_the_call = PRESENTATION.is(name) || CALLER.ends(name) || CONDITION.is(name);
    if call.parameters.iter().any(|sent| sent.name == name)
        || is_about_the_call
        || is_paging_parameter(name)
        || is_supplied(review.api(), parameter)
    {
        return;
    }
    let is_on_every_call = review.family.operations().count() > 1
        && (review.family.operations())
            .all(|operation| operation.parameters.iter().any(|other| other.name == name));
    let chooses = words(name).iter().any(|word| SCOPE.is(word) || ID.is(word));
    let doubt = match parameter.required {
        true => format!("`{call}` requires `{name}`, and the provider has no value for it"),
        false if is_on_every_call && chooses => {
            format!(
                "every operation accepts `{name}`, which may select a scope such as a project, and the provider never sends it"
            )
        }
        false => return,
    };
    let section = match parameter.place {
        Place::Header => "headers",
        _ => "query",
    };
    let remedy =
        format!("add `parameters: {{ {name}: ARGUMENT }}`, or a fixed value under `{section}`");
    let doubt = Doubt::new(Risk::UnsentParameter, doubt, remedy);
    review.resolver.doubt(doubt.caused_by(name));
}

fn guessed_key(review: &Review) {
    let (resource, unsure) = (review.resource, review.resolver.notes.borrow().unsure_key);
    let is_key = |attribute: &&Attribute| resource.key.first() == Some(&attribute.name);
    let Some(((parameter, reason), key)) = unsure.zip(resource.attributes.iter().find(is_key))
    else {
        return;
    };
    if !is_disputable(review, parameter, key) {
        return;
    }
    let mut path = resource.key.clone();
    path[0] = review.field_name(key);
    let path = path.join(".");
    let doubt = Doubt::new(
        Risk::GuessedKey,
        format!(
            "`{{{}}}` is guessed to be `{path}`: {reason}",
            parameter.name
        ),
        format!("confirm the guess with `key: {path}`, or name the right attribute there"),
    );
    review
        .resolver
        .doubt(doubt.about(&path).caused_by(format!("{path} {reason}")));
}

/// Whether the document gives a reason to think that another value fills the parameter.
fn is_disputable<'d>(review: &Review<'_, 'd>, parameter: &Parameter<'d>, key: &Attribute) -> bool {
    let field = field::at(review.fields, &[review.field_name(key)]);
    if field.is_some_and(|field| matches!(field.kind, FieldKind::AssignedKey)) {
        return !review
            .family
            .create
            .is_some_and(|create| create.gives_location());
    }
    let schema = review.api().schema(&parameter.schema);
    let is_other_type = matches!(schema.form, Form::Integer) && key.r#type == Type::String;
    let last = words(parameter.name).pop().unwrap_or_default();
    // `{pet}` and `{pet_identifier}` say no more than that this is the object's key.
    let is_other_name = !words(&review.resource.name).contains(&last) && !IDENTIFIER.is(&last);
    let is_described = [parameter.description, schema.description]
        .iter()
        .any(|text| mentions(text, &key.name));
    let has_rival = review.resource.attributes.iter().any(|other| {
        other.name != key.name
            && (ID.is(&other.name) || NAME.is(&other.name) && other.mode == Mode::Required)
    });
    // A search finds an object by any of its values, so a wrong key shows only when a write uses it.
    review.family.search || is_other_type || (has_rival || is_other_name) && !is_described
}
