//! How a resource's update is encoded, and what it sends.

use super::placing::{self, Places};
use crate::facts::config::{PatchConfig, ResourceConfig};
use crate::infer::attributes::{mode, writing};
use crate::infer::body::Body;
use crate::infer::changes::{Placed, update};
use crate::infer::family::Op;
use crate::infer::fields::field::{self, Field, Use};
use crate::infer::parameters::fill::in_path;
use crate::infer::prose;
use crate::infer::updates::{self, Update};
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::paths::{dotted, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::resolve::things::parameters::requests::Binding;
use crate::spec::{self, Encoding, Mode, Place, Source, UpdateStyle};

pub struct Updating {
    pub style: UpdateStyle,
    encoding: Option<Encoding>,
    /// What lists the changes, unless the document has it as a parameter.
    mask: Option<(String, Place)>,
    patch: PatchConfig,
    /// The media type of a JSON Patch that does not go under its own.
    patch_media: Option<String>,
    places: Vec<Placed>,
}

/// Also marks the fields that every update must hold.
pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    (operation, body): (Op<'d>, Option<&Body<'d>>),
    binding: &Binding<'d>,
    fields: &mut Vec<Field<'d>>,
) -> Updating {
    let inference = &stated.resolver.inputs.inference;
    prose::mark_described(operation, fields);
    // An update on the collection's path finds its object by the key in its body.
    let last = in_path(operation)
        .next_back()
        .and_then(|last| binding.field(operation, last));
    let has_other_key = last
        .and_then(|path| field::at(fields, path))
        .is_some_and(|field| !field.has(Use::Addresses) && !field.has(Use::ChosenParent));
    if !binding.fills(operation, &Source::Attribute(binding.key.clone())) && !has_other_key {
        field::mark(fields, &binding.key, Use::FindsObject);
    }
    let baseline = stated.resolver.intact_baseline();
    let published = baseline.and_then(|baseline| baseline.call("update", operation));
    let was_patch = |encoding: &Encoding| {
        *encoding == Encoding::JsonPatch
            && baseline.is_some_and(|baseline| baseline.has_same_calls())
    };
    let encoding = stated
        .about("update_encoding", |config| config.update_encoding)
        .published(published.and_then(|call| call.encoding).filter(was_patch))
        .citing(body.and_then(|body| body.schema.node))
        .or(updates::encoding(inference, operation))
        .map(|decided| decided.value);
    let mask = stated
        .about("update_mask", |config| config.update_mask.clone())
        .or(updates::mask(inference, operation));
    let mask = mask.map(|name| {
        let whole = Body::request(inference.api, operation).unwrap_or_default();
        match whole.property(inference.api, &name.value) {
            Some(_) => (name.value, Place::Body),
            None => (name.value, Place::Query),
        }
    });
    if let Some((name, Place::Body)) = &mask {
        fields.retain(|field| field.wire != *name);
    }
    let update = Update {
        operation,
        body,
        encoding,
        resends_object: body
            .is_some_and(|body| updates::resends_object(inference, operation, body)),
        has_mask: mask.is_some() || binding.fills(operation, &Source::UpdateMask),
    };
    let style = stated.about("update_style", |config| config.update_style);
    let style = style.or(updates::style(inference, &update));
    let style = style.map(|decided| decided.value).unwrap_or_default();
    let is_patch = encoding == Some(Encoding::JsonPatch);
    let patch = is_patch.then(|| decide_patch(stated, operation, fields));
    let places = decide_places(stated, published, body, fields);
    // A required property is in every update, and with this style nothing else puts it there.
    if style == UpdateStyle::Changed && !is_patch {
        for field in fields {
            let placed = places.iter().find(|placed| placed.field[0] == field.name);
            let wire = placed
                .and_then(|placed| placed.at.first())
                .unwrap_or(&field.wire);
            let is_required = body.is_some_and(|body| body.required().any(|text| text == wire));
            if is_required && mode::of(inference, field) != Mode::Computed {
                field.uses.push(Use::RequiredInChanges);
            }
        }
    }
    let is_by_shape = is_patch && updates::steps(inference, operation).is_some();
    let content = (operation.request.as_ref()).filter(|content| {
        is_by_shape && content.encoding != encoding && !content.media.contains('*')
    });
    Updating {
        style,
        encoding,
        mask,
        patch: patch.unwrap_or_default(),
        patch_media: content.map(|content| content.media.to_owned()),
        places,
    }
}

/// Also takes from the update the fields that no step can reach.
fn decide_patch<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    operation: Op<'d>,
    fields: &mut [Field<'d>],
) -> PatchConfig {
    let steps = updates::steps(&stated.resolver.inputs.inference, operation);
    let is_out_of_reach = |field: &&mut Field| {
        let is_listed = steps
            .as_ref()
            .is_none_or(|proposal| proposal.value.reach(&field.wire));
        !is_listed
            && field.sides.create.is_some()
            && field.presence().is_some()
            && field.carried().is_none()
    };
    for field in fields.iter_mut().filter(is_out_of_reach) {
        field.sides.update = None;
    }
    let proposal = steps.map(|steps| {
        steps.map(|steps| PatchConfig {
            at: (!steps.at.is_empty()).then(|| spelled(&steps.at)),
            ops: steps.ops,
        })
    });
    let question = stated.about("patch", |config| config.patch.clone());
    let decided = question.or(proposal.filter(|proposal| proposal.value != PatchConfig::default()));
    decided.map(|decided| decided.value).unwrap_or_default()
}

/// Also tells the fields that they are in the update.
fn decide_places<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    published: Option<&spec::Operation>,
    body: Option<&Body<'d>>,
    fields: &mut Vec<Field<'d>>,
) -> Vec<Placed> {
    let inputs = stated.resolver.inputs;
    let Some(body) = body.filter(|body| body.is_object() && !inputs.is_hashicorp()) else {
        return Vec::new();
    };
    let found = update::places(&inputs.inference, body, fields);
    let all = placing::written(found.iter().map(|proposal| &proposal.value));
    let check = |places: &Places| {
        let all = placing::read(places);
        all.iter()
            .try_for_each(|placed| placing::find(fields, placed).map(drop))
    };
    // A field that the update no longer reaches keeps the place that it had.
    let moves = published.iter().flat_map(|call| &call.moves);
    let lost = moves.filter_map(|moved| {
        let placed = placing::of_move(moved, fields)?;
        let field = &fields[placing::find(fields, &placed).ok()?];
        let is_reached = field.sides.update.is_some()
            || found.iter().any(|other| other.value.field[0] == field.name);
        (!is_reached && placing::schema_at(inputs.api, Some(body), &placed.at).is_some())
            .then_some(placed)
    });
    let lost = placing::written(&lost.collect::<Vec<_>>());
    let kept = (!lost.is_empty()).then(|| all.clone().into_iter().chain(lost).collect());
    let decided = stated
        .about("update_places", |config| {
            Some(config.update_places.clone()).filter(|all| !all.is_empty())
        })
        .check(check)
        .published(kept)
        .or(found.first().map(|proposal| proposal.with(all)));
    let mut places = placing::read(&decided.map(|decided| decided.value).unwrap_or_default());
    let is_in_the_way = |field: &Field| {
        places
            .iter()
            .any(|placed| placed.at.first() == Some(&field.wire))
            && places
                .iter()
                .all(|placed| placing::find(std::slice::from_ref(field), placed).is_err())
    };
    let baseline = stated.resolver.baseline.as_ref();
    let attributes = baseline.map_or(&[][..], |baseline| baseline.attributes_in(&[]));
    fields.retain(|field| {
        let found = is_in_the_way(field).then(|| update::superseded(&inputs.inference, field));
        let Some(proposal) = found.flatten() else {
            return true;
        };
        let is_published = attributes.iter().any(|old| old.wire_name() == field.wire);
        match is_published {
            true => (stated.resolver).hold_back(format!("leaving out `{}`", field.name)),
            false => stated.remark("left_out", proposal),
        }
        is_published
    });
    // An attribute of the place's own name is sent there, unless the placed one has changed.
    let shared: Vec<_> = (fields.iter().filter(|field| is_in_the_way(field)))
        .map(|field| field.wire.clone())
        .collect();
    for placed in &mut places {
        let Ok(index) = placing::find(fields, placed) else {
            continue;
        };
        let field = &mut fields[index];
        placed.field[0].clone_from(&field.name);
        if !field.is_input() {
            continue;
        }
        let schema = placing::schema_at(inputs.api, Some(body), &placed.at);
        placing::offer(
            inputs.api,
            field,
            schema.filter(|_| placed.field.len() == 1),
        );
        field.uses.push(Use::Placed);
        let is_required = body.required().any(|text| placed.at.first() == Some(text));
        let is_shared = placed.at.first().is_some_and(|name| shared.contains(name));
        if is_shared || update::is_for_new_value(&placed.at) && !is_required {
            field.uses.push(Use::NewValue);
        }
    }
    places
}

impl Updating {
    pub fn apply(&self, call: &mut spec::Operation, body: Option<&Body>, outcome: &Outcome) {
        call.encoding = self.encoding;
        if self.encoding == Some(Encoding::JsonPatch) {
            call.media.clone_from(&self.patch_media);
            call.steps_at = dotted(self.patch.at.as_deref().unwrap_or_default());
            call.step_ops.clone_from(&self.patch.ops);
        }
        call.moves = placing::moves(&self.places, outcome);
        // No update holds an output unless it is told to.
        let placed = outcome.names(&placing::field_names(&self.places));
        let outputs = outcome
            .attributes
            .iter()
            .filter(|attribute| attribute.mode == Mode::Computed);
        call.sends = (outputs.map(|attribute| attribute.name.clone()))
            .filter(|name| placed.contains(name))
            .collect();
        call.undeclared = body.and_then(|body| writing::undeclared(&body.schema));
        if let Some((name, place)) = &self.mask {
            call.parameters.retain(|parameter| parameter.name != *name);
            call.parameters.push(spec::Parameter {
                name: name.clone(),
                place: *place,
                source: Source::UpdateMask,
                ..spec::Parameter::default()
            });
        }
    }
}
