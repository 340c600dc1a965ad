//! One resource: its attributes from its bodies, then its parameters, calls and overrides.

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::attributes::{self, Sides};
use super::binding::{Binder, Binding};
use super::views::Views;
use super::{Inputs, behaviour, evident, examples, key, list, overrides, write_only};
use crate::base::names::{self, Taken};
use crate::discover::bodies::{self, Body};
use crate::discover::{Family, Op};
use crate::facts::config::ResourceConfig;
use crate::openapi::normalise::Form;
use crate::spec::{
    self, Attribute, Creation, Encoding, Flag, Mode, Place, Resource, Source, plain_text,
};

/// Fails, with the reason, for a resource that could not work.
pub fn lower<'d>(inputs: Inputs<'d>, family: &mut Family<'d>) -> Result<Resource, String> {
    let (api, unconfigured) = (inputs.api, ResourceConfig::default());
    let config = family.config.unwrap_or(&unconfigured);
    let views = Views::of(inputs, family);
    let written = family.create.and_then(|create| views.written(api, create));
    let mut resource = Resource {
        name: family.name.clone(),
        deprecated: family.create.is_some_and(|create| create.deprecated),
        creation: family.creation,
        ..Resource::default()
    };
    let always_exists = family.creation == Creation::Adopt && family.delete.is_none();
    let whole = lower_bodies(
        inputs,
        &views,
        written.as_ref(),
        always_exists,
        &mut resource,
    );
    if let Some(body) = &views.create {
        let whole = family
            .create
            .and_then(|create| create.request.as_ref()?.example);
        let inside = whole.map(|whole| {
            body.envelope
                .iter()
                .fold(whole, |json, name| json.get(name).unwrap_or(&json[0]))
        });
        body.schema
            .example
            .into_iter()
            .chain(inside)
            .for_each(|example| examples::spread(&mut resource.attributes, example));
    }
    let extras = behaviour::extra_calls(inputs, family, &mut resource);

    let mut binder = Binder {
        inputs,
        attributes: &mut resource.attributes,
        binding: Binding::default(),
    };
    binder.bind(
        family,
        &extras
            .iter()
            .flat_map(behaviour::ExtraCall::operations)
            .collect::<Vec<_>>(),
    )?;
    let binding = binder.binding;
    mark_stable(&mut resource);

    let call = |operation: Op<'d>, request: Option<&Body<'d>>| {
        let mut call = operation_of(operation, &binding, [&config.query, &config.headers]);
        if let Some(request) = request {
            set_request(&mut call, operation, request);
            call.sends_only = whole.clone().filter(|_| request.schema.object().is_none());
        }
        let response = views.written(api, operation);
        call.returns_other = operation.response.is_some() && response.is_none();
        // A response that is not documented is most likely wrapped as the read's is.
        let usual = views.read.as_ref().filter(|_| {
            !family.search && (operation.response.is_none() || config.response_envelope.is_some())
        });
        call.response_envelope = usual
            .or(response.as_ref())
            .map(|body| body.envelope.clone())
            .unwrap_or_default();
        call
    };
    resource.create = family
        .create
        .map(|create| call(create, views.create.as_ref()));
    resource.update = family
        .update
        .map(|update| call(update, views.update.as_ref()));
    resource.delete = family
        .delete
        .map(|delete| delete_of(inputs, delete, &binding, config, &mut resource.attributes));
    resource.read = family.read.map(|read| {
        let mut call = operation_of(read, &binding, [&config.query, &config.headers]);
        call.response_envelope = views
            .read
            .as_ref()
            .map(|body| body.envelope.clone())
            .unwrap_or_default();
        call.returns_other = views
            .read
            .as_ref()
            .is_none_or(|body| body.schema.object().is_none())
            && !family.search;
        if let Some(name) = whole
            .as_ref()
            .filter(|_| call.returns_other && views.read.is_some())
        {
            (call.returns_other, call.returns_only) = (false, Some(name.clone()));
        }
        if family.search {
            call.response_envelope.pop();
            call.always_listed = bodies::is_required(api, read, &call.response_envelope);
            call.paging = Some(behaviour::paging(inputs, read, config.paging.as_ref()));
        }
        call
    });
    resource.extras = extras
        .iter()
        .map(|extra| extra.lower(&binding, config))
        .collect();
    (resource.key, resource.import_id) = (binding.key, binding.import_id);
    send_key_in_update(&mut resource);

    let described = [&views.read, &views.create]
        .into_iter()
        .flatten()
        .map(|body| body.schema.description)
        .find(|text| !text.is_empty());
    resource.description = evident::description(
        config
            .description
            .as_deref()
            .or(described)
            .unwrap_or_default(),
    );
    behaviour::lower(inputs, family, &views, config, &mut resource);
    overrides::apply_to_resource(inputs.file, config, &mut resource);
    // HashiCorp's configuration asks for their attributes, and no others.
    if inputs.file.config.hashicorp.is_none() {
        write_only::add_twins(&mut resource);
    }
    resource.list = list::lower(inputs, family, &resource);
    Ok(resource)
}

/// Fills in the attributes. If bodies are not objects, returns the one attribute that is the body.
fn lower_bodies<'d>(
    inputs: Inputs<'d>,
    views: &Views<'d>,
    written: Option<&Body<'d>>,
    always_exists: bool,
    resource: &mut Resource,
) -> Option<String> {
    let api = inputs.api;
    let of_kind = |is_object: bool| {
        let schema = |body: Option<&Body<'d>>| {
            body.map(|body| body.schema.clone())
                .filter(|schema| schema.object().is_some() == is_object)
        };
        Sides {
            create: schema(views.create.as_ref()),
            update: schema(views.update.as_ref()),
            read: schema(views.read.as_ref()),
            written: schema(written),
        }
    };
    let (mut objects, mut bare) = (of_kind(true), of_kind(false));
    let sent = bare
        .create
        .clone()
        .or(bare.update.clone())
        .filter(|_| objects.create.is_none());
    if objects.read.is_none() && objects.create.is_some() && bare.read.is_some() {
        // A free-form response most likely holds what was sent.
        objects.read.clone_from(&objects.create);
    }
    objects.read = objects.read.or_else(|| Some(Default::default()));
    (resource.attributes, resource.rules) = attributes::of_object(inputs, &resource.name, &objects);
    if always_exists {
        // Nothing is created, so the server already has a value for whatever its update requires.
        for attribute in resource
            .attributes
            .iter_mut()
            .filter(|attribute| attribute.mode == Mode::Required)
        {
            attribute.mode = Mode::Optional;
            attribute.flags.insert(Flag::AlwaysSent);
        }
    } else if objects
        .create
        .as_ref()
        .zip(objects.read.as_ref())
        .is_some_and(|(create, read)| create.identity == read.identity)
    {
        // One schema for both directions requires what the server assigns, too.
        let is_assigned = |attribute: &&mut Attribute| evident::is_assigned(&attribute.name);
        resource
            .attributes
            .iter_mut()
            .filter(is_assigned)
            .filter(|a| a.mode == Mode::Required)
            .for_each(|attribute| attribute.mode = Mode::Optional);
    }
    let sent = sent.filter(|sent| sent.node.is_some())?;

    // A bare array is often the one list in the object that comes back.
    let is_array = matches!(sent.form, Form::Array(_));
    let shown = objects
        .read
        .iter()
        .flat_map(|read| std::rc::Rc::unwrap_or_clone(api.all_properties(read)))
        .map(|(name, handle)| (name, api.schema(&handle)));
    let lists: Vec<_> = shown
        .filter(|(_, schema)| is_array && matches!(schema.form, Form::Array(_)))
        .collect();
    let wire = match &lists[..] {
        [(name, schema)] => {
            bare.read = Some(schema.clone());
            resource
                .attributes
                .retain(|attribute| attribute.wire_name() != *name);
            name
        }
        _ if is_array => "items",
        _ if sent.is_scalar() => "value",
        _ => "body",
    };
    let mut attribute = attributes::of_value(inputs, wire, &bare);
    attribute.mode = Mode::Required;
    attribute.set(Flag::Unread, bare.read.is_none());
    if views.update.is_none() {
        attribute
            .flags
            .extend([Flag::NotInUpdate, Flag::ForcesReplacement]);
    }
    attribute.rename(
        resource
            .attributes
            .iter()
            .map(|other| &other.name)
            .collect::<Taken>()
            .claim(&attribute.name),
    );
    let name = attribute.name.clone();
    resource.attributes.push(attribute);
    Some(name)
}

fn mark_stable(resource: &mut Resource) {
    let name = resource.name.clone();
    let mark = |attribute: &mut Attribute| {
        let is_lasting = evident::is_identifier(&attribute.name, &name)
            || evident::is_creation_time(&attribute.name);
        if is_lasting
            && attribute.mode != Mode::Required
            && !attribute.has(Flag::Parameter)
            && attribute.r#type.element().is_none()
        {
            attribute.flags.insert(Flag::Stable);
        }
    };
    for attribute in &mut resource.attributes {
        mark(attribute);
        if key::HOLDERS.contains(&&*attribute.name) && attribute.r#type.is_object()
            || attribute.has(Flag::Variant)
        {
            attribute
                .children_mut()
                .into_iter()
                .flatten()
                .for_each(mark);
        }
    }
}

/// An update on the collection's path finds its object by the key in its body.
fn send_key_in_update(resource: &mut Resource) {
    let source = Source::Attribute(resource.key.clone());
    if resource.update.as_ref().is_some_and(|update| {
        update
            .parameters
            .iter()
            .all(|parameter| parameter.source != source)
    }) && let Some(key) = overrides::attribute_at(&mut resource.attributes, &resource.key)
    {
        key.flags.insert(Flag::AlwaysSent);
        key.flags.remove(&Flag::NotInUpdate);
        key.set(Flag::ForcesReplacement, key.mode != Mode::Computed);
    }
}

/// The parts of a call that do not depend on its role.
pub fn operation_of(
    operation: Op,
    binding: &Binding,
    [query, headers]: [&IndexMap<String, Json>; 2],
) -> spec::Operation {
    let mut parameters = binding.parameters(operation);
    let constants = query
        .iter()
        .map(|entry| (Place::Query, entry))
        .chain(headers.iter().map(|entry| (Place::Header, entry)));
    parameters.extend(constants.map(|(place, (name, value))| spec::Parameter {
        name: name.clone(),
        place,
        source: Source::Constant(plain_text(value)),
        separator: None,
    }));
    let response = operation
        .response
        .as_ref()
        .filter(|content| content.encoding == Some(Encoding::Json));
    spec::Operation {
        method: operation.method.clone(),
        path: operation.path.to_owned(),
        parameters,
        accept: response.and_then(|content| special_media(content.media)),
        answers: operation.promises.success,
        not_found: operation.promises.not_found,
        not_found_has: operation.promises.not_found_has.clone(),
        security: operation.security.clone(),
        ..spec::Operation::default()
    }
}

pub fn set_request(call: &mut spec::Operation, operation: Op, body: &Body) {
    let Some(content) = &operation.request else {
        return;
    };
    call.encoding = content.encoding;
    call.media = special_media(content.media).filter(|_| content.encoding == Some(Encoding::Json));
    call.request_envelope.clone_from(&body.envelope);
}

fn special_media(media: &str) -> Option<String> {
    let is_plain = media.contains('*')
        || media.starts_with("application/json")
            && !media.contains("version")
            && !media.contains('+');
    (!is_plain).then(|| media.to_owned())
}

/// A delete sends a body only if the document requires properties in it.
fn delete_of<'d>(
    inputs: Inputs<'d>,
    delete: Op<'d>,
    binding: &Binding,
    config: &ResourceConfig,
    attributes: &mut Vec<Attribute>,
) -> spec::Operation {
    let mut call = operation_of(delete, binding, [&config.query, &config.headers]);
    let Some(body) = Body::whole(inputs.api, delete.request.as_ref()) else {
        return call;
    };
    let sides = Sides {
        create: Some(body.schema.clone()),
        ..Sides::default()
    };
    let (needed, _) = attributes::of_object(inputs, "", &sides);
    for mut attribute in needed
        .into_iter()
        .filter(|attribute| attribute.mode == Mode::Required)
    {
        call.sends.push(attribute.name.clone());
        if attributes.iter().all(|other| other.name != attribute.name) {
            attribute.flags = [Flag::NotInCreate, Flag::NotInUpdate, Flag::Unread].into();
            attributes.push(attribute);
        }
    }
    if !call.sends.is_empty() {
        set_request(&mut call, delete, &body);
    }
    call
}

/// Gives reserved root names their prefix. `rename` mends whatever refers to them.
pub fn reserved_renames(
    owner: &str,
    attributes: &[Attribute],
    reserved: &[&str],
) -> Vec<(String, String)> {
    let mut taken: Taken = attributes.iter().map(|attribute| &attribute.name).collect();
    let clashing = attributes
        .iter()
        .filter(|attribute| reserved.contains(&&*attribute.name));
    clashing
        .map(|attribute| {
            (
                attribute.name.clone(),
                taken.claim(&names::unreserved(&attribute.name, owner, reserved)),
            )
        })
        .collect()
}
