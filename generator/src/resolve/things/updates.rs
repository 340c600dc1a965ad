//! How a resource's update is encoded, and what it sends.

use super::requests::Binding;
use crate::facts::config::ResourceConfig;
use crate::infer::attributes::{mode, writing};
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::fields::field::{self, Field, Use};
use crate::infer::updates::{self, Update};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{self, Encoding, Mode, Place, Source, UpdateStyle};

pub struct Updating {
    pub style: UpdateStyle,
    encoding: Option<Encoding>,
    /// The query parameter that lists the changes, if one is stated.
    mask: Option<String>,
}

/// Also marks the fields that every update must hold.
pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    (operation, body): (Op<'d>, Option<&Body<'d>>),
    binding: &Binding<'d>,
    fields: &mut [Field<'d>],
) -> Updating {
    let inference = &stated.resolver.inputs.inference;
    // An update on the collection's path finds its object by the key in its body.
    if !binding.fills(operation, &Source::Attribute(binding.key.clone())) {
        field::mark(fields, &binding.key, Use::FindsObject);
    }
    let encoding = stated
        .about("update_encoding", |config| config.update_encoding)
        .citing(body.and_then(|body| body.schema.node))
        .or(updates::encoding(inference, operation))
        .map(|own| own.value);
    let mask = stated.only("update_mask", |config| &config.update_mask);
    let update = Update {
        operation,
        body,
        encoding,
        has_mask: mask.is_some() || binding.fills(operation, &Source::UpdateMask),
    };
    let style = stated.about("update_style", |config| config.update_style);
    let style = style.or(updates::style(inference, &update));
    let style = style.map(|own| own.value).unwrap_or_default();
    // A required property is in every update, and with this style nothing else puts it there.
    if style == UpdateStyle::Changed && encoding != Some(Encoding::JsonPatch) {
        for field in fields {
            let is_required =
                body.is_some_and(|body| body.required().any(|own| *own == field.wire));
            if is_required && mode::of(inference, field) != Mode::Computed {
                field.uses.push(Use::RequiredInChanges);
            }
        }
    }
    Updating {
        style,
        encoding,
        mask,
    }
}

impl Updating {
    pub fn apply(&self, call: &mut spec::Operation, body: Option<&Body>) {
        call.encoding = self.encoding;
        call.undeclared = body.and_then(|body| writing::undeclared(&body.schema));
        if let Some(name) = &self.mask {
            call.parameters.retain(|parameter| parameter.name != *name);
            call.parameters.push(spec::Parameter {
                name: name.clone(),
                place: Place::Query,
                source: Source::UpdateMask,
                ..spec::Parameter::default()
            });
        }
    }
}
