//! Where a top-level attribute gets a value, besides the configuration and its object.

use super::owner::OwnerKind;
use crate::facts::config::AttributeConfig;
use crate::infer::attributes::mode::needs_value;
use crate::infer::fields::field::{self, Field, Use};
use crate::resolve::resolver::decision::Decided;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::{dotted, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Mode, Names, Type};

fn is_at_top(stated: &Stated<AttributeConfig>) -> bool {
    stated.attribute.is_some_and(|(path, _)| path.len() == 1)
}

/// The value that the provider uses where the user sets none. An empty string means that there is none.
pub fn fallback(
    stated: &Stated<AttributeConfig>,
    field: &Field,
    kind: OwnerKind,
    published: Option<String>,
) -> Option<Decided<String>> {
    let is_parameter = matches!(field.kind, field::FieldKind::Parameter(_));
    let check = |text: &String| {
        let fits = match field.r#type {
            Type::String | Type::DateTime => true,
            Type::Bool => text.parse::<bool>().is_ok(),
            Type::Integer => text.parse::<i64>().is_ok(),
            Type::Number | Type::Float32 | Type::Float64 => text.parse::<f64>().is_ok(),
            _ => false,
        };
        let is_open = field.is_input() && (kind.is_resource() || is_parameter);
        Fault::unless(
            text.is_empty() || fits && is_open && is_at_top(stated),
            "a `fallback` must be a plain value of its attribute's type, and applies only to a parameter or to a resource's top-level argument",
            "remove this line, or state the server's own default as `server_default`",
        )
    };
    let question = stated.about("fallback", |config| config.fallback.clone());
    let question = question.check(check).published(published);
    question.or(field.fallback.clone())
}

/// The mode that follows where a line gives a fallback, or takes the inferred one away.
pub fn mode(fallback: &Option<Decided<String>>, field: &Field) -> Option<Decided<Mode>> {
    let is_needed = field.has(Use::FillsRequired) || needs_value(field);
    let stated = fallback
        .clone()
        .filter(|decided| decided.overrides && is_needed)?;
    Some(stated.map(|text| match text.is_empty() {
        true => Mode::Required,
        false => Mode::Optional,
    }))
}

/// Where the create's whole response holds it.
pub fn issued_at(stated: &Stated<AttributeConfig>, field: &Field, kind: OwnerKind) -> Names {
    if !kind.is_resource() || !is_at_top(stated) {
        return Names::new();
    }
    let proposal = field.issued_at.as_ref();
    let question = stated.about("issued_at", |config| config.issued_at.clone());
    match question.or(proposal.map(|proposal| proposal.with(spelled(&proposal.value)))) {
        Some(way) if way.overrides => dotted(&way.value),
        _ => proposal
            .map(|proposal| proposal.value.clone())
            .unwrap_or_default(),
    }
}
