//! Where a thing's attributes are laid out otherwise than its bodies.

use super::unwrapping::Bodies;
use crate::facts::config::{DataSourceConfig, ResourceConfig};
use crate::infer::attributes::presence;
use crate::infer::attributes::protocol;
use crate::infer::beside_object;
use crate::infer::body::Body;
use crate::infer::family::Family;
use crate::infer::fields::build::Object;
use crate::infer::fields::field::Field;
use crate::infer::fields::{flatten, json_api};
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::published;
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Attribute, Encoding, Mode, Resource};

pub fn of_resource<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    bodies: &Bodies<'d>,
    object: &mut Object<'d>,
) {
    let published = published_attributes(stated.resolver, false);
    flatten(stated, |config| config.flatten, published, object);
    // A JSON Patch sets whole top-level properties, and would drop the attributes that it lacks.
    let update = family
        .update
        .and_then(|operation| operation.request.as_ref());
    if update.is_none_or(|content| content.encoding != Some(Encoding::JsonPatch)) {
        lift(
            stated,
            |config| config.json_api,
            published,
            &mut object.fields,
        );
    }
    let inputs = stated.resolver.inputs;
    // HashiCorp's configuration asks for their attributes, and no others.
    if inputs.is_hashicorp() {
        return;
    }
    leave_out_switches(stated, &mut object.fields);
    for field in &mut object.fields {
        field.fallback = presence::property_fallback(&inputs.inference, field);
        field.constant = field
            .constant
            .take()
            .or(protocol::constant(&inputs.inference, field));
    }
    let response = family
        .create
        .and_then(|operation| Body::response(inputs.api, operation));
    if let Some(response) = response {
        let shown = bodies.created.object.as_ref();
        beside_object::add_issued(&inputs.inference, &mut object.fields, &response, shown);
    }
}

/// One that was published stays, and so does one that `tfsmith.yaml` says something about.
fn leave_out_switches<'d>(stated: &Stated<'_, 'd, ResourceConfig>, fields: &mut Vec<Field<'d>>) {
    let resolver = stated.resolver;
    let published = resolver
        .baseline
        .as_ref()
        .map_or(&[][..], |baseline| baseline.attributes_in(&[]));
    fields.retain(|field| {
        let Some(proposal) = beside_object::about_request(&resolver.inputs.inference, field) else {
            return true;
        };
        let is_named = |name: &String| *name == field.name || *name == field.wire;
        if stated
            .layers
            .iter()
            .any(|layer| layer.says.attributes.keys().any(is_named))
        {
            return true;
        }
        let is_published = published.iter().any(|old| old.wire_name() == field.wire);
        match is_published {
            true => resolver.hold_back(format!("leaving out `{}`", field.name)),
            false => stated.remark("left_out", proposal),
        }
        is_published
    });
}

/// `whole` names the field that holds a list's items, which are shaped in its place.
pub fn of_data_source<'d>(
    stated: &Stated<'_, 'd, DataSourceConfig>,
    object: &mut Object<'d>,
    whole: Option<&str>,
) {
    let fields = match object
        .fields
        .iter()
        .position(|field| Some(&*field.name) == whole)
    {
        Some(index) => &mut *object.fields[index].children,
        None => &mut object.fields,
    };
    let mut shown = Object {
        fields: std::mem::take(fields),
        rules: Vec::new(),
    };
    let published = published_attributes(stated.resolver, whole.is_some());
    flatten(stated, |config| config.flatten, published, &mut shown);
    lift(
        stated,
        |config| config.json_api,
        published,
        &mut shown.fields,
    );
    *fields = shown.fields;
}

/// The published attributes of the object, or of the elements if it is read as a list.
fn published_attributes<'d>(resolver: &Resolver<'_, 'd>, is_list: bool) -> Option<&'d [Attribute]> {
    let baseline = resolver.intact_baseline()?;
    let top = baseline.attributes_in(&[]);
    let is_items = |old: &&Attribute| old.mode == Mode::Computed && old.r#type.element().is_some();
    match is_list {
        true => Some(baseline.attributes_in(&[top.iter().find(is_items)?])),
        false => Some(top),
    }
}

fn flatten<'d, C>(
    stated: &Stated<'_, 'd, C>,
    pick: fn(&C) -> Option<bool>,
    published: Option<&'d [Attribute]>,
    object: &mut Object<'d>,
) {
    if !object.fields.iter().any(Field::is_variant) {
        return;
    }
    let inputs = stated.resolver.inputs;
    let flat = flatten::flattened(&inputs.inference, &object.fields);
    let is_open = flat.is_ok() && !inputs.is_hashicorp();
    let proposal = is_open.then(|| flatten::propose(&inputs.inference, &object.fields));
    let was_flat = (stated.resolver.baseline.as_ref().zip(published))
        .map(|(baseline, old)| !published::fields::had_variants(baseline, old, &object.fields));
    let decided = stated
        .about("flatten", pick)
        .published(was_flat.filter(|_| flat.is_ok()))
        .check(|is_wanted| match &flat {
            Err(reason) if *is_wanted => Err(Fault::new(
                format!("the variants cannot be flattened: {reason}"),
                "remove this line, or make the variants agree in an overlay",
            )),
            _ => Ok(()),
        })
        .or_absent(proposal.flatten(), false);
    if let (true, Ok(flat)) = (decided.value, flat) {
        *object = flat;
    }
}

fn lift<'d, C>(
    stated: &Stated<'_, 'd, C>,
    pick: fn(&C) -> Option<bool>,
    published: Option<&[Attribute]>,
    fields: &mut Vec<Field<'d>>,
) {
    if !json_api::can_lift(fields) {
        return;
    }
    let inputs = stated.resolver.inputs;
    let proposal = (!inputs.is_hashicorp()).then(|| json_api::propose(&inputs.inference, fields));
    let was_lifted = published.map(|all| all.iter().any(|old| !old.within.is_empty()));
    let question = stated.about("json_api", pick).published(was_lifted);
    if question.or_absent(proposal.flatten(), false).value {
        json_api::lift(&stated.resolver.inputs.inference, fields);
    }
}

/// The argument that stands for a body which the document does not describe.
pub struct JsonBody {
    field: String,
    is_in_update: bool,
}

pub fn json_body<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    fields: &mut Vec<Field<'d>>,
) -> Option<JsonBody> {
    let create = family
        .create
        .filter(|operation| beside_object::is_undescribed(operation))?;
    let resolver = stated.resolver;
    let inference = &resolver.inputs.inference;
    let proposal = beside_object::json_body(inference, family);
    let question = stated.about("json_body", |config| config.json_body);
    let published = resolver
        .intact_baseline()
        .and_then(|baseline| baseline.call("create", create));
    let question = question.published(
        published
            .and_then(|call| call.sends_only.as_ref())
            .map(|_| true),
    );
    let decided = question.or(proposal.filter(|_| !resolver.inputs.is_hashicorp()));
    let decided = decided.filter(|decided| decided.value)?;
    let is_in_update = family.update.is_some_and(beside_object::is_undescribed);
    let field = beside_object::add_json_body(inference, fields, create, is_in_update);
    if !decided.origin.is_fact() {
        let doubt = Doubt::new(
            Risk::UnseenDrift,
            format!(
                "the document does not describe the body of {create}, so the provider sends `{field}` unchanged and never checks it for drift"
            ),
            "describe the body in an overlay, or set `json_body: true` or `json_body: false`",
        );
        resolver.doubt(doubt.about(&field).caused_by("undescribed body"));
    }
    Some(JsonBody {
        field,
        is_in_update,
    })
}

impl JsonBody {
    /// Has the writes send it, unless it is ignored.
    pub fn apply(&self, outcome: &Outcome, resource: &mut Resource) {
        let Some(attribute) = outcome.name(&self.field) else {
            return;
        };
        let update = resource.update.as_mut().filter(|_| self.is_in_update);
        for write in resource.create.iter_mut().chain(update) {
            write.encoding.get_or_insert(Encoding::Json);
            write.sends_only = Some(attribute.clone());
        }
    }
}
