//! One resource: its operations, its fields, its attributes, and then its calls.

use super::lifecycle::{self, Calls};
use super::{behaviour, labels, list};
use crate::infer::body::Body;
use crate::infer::fields::field::{self, Use};
use crate::infer::objects::{self, Shape};
use crate::resolve::attributes::inherited::ResourceFacts;
use crate::resolve::attributes::owner::{Owner, OwnerKind};
use crate::resolve::attributes::{twins, walk};
use crate::resolve::doubts::{self, Review};
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::selection::resources::ChosenResource;
use crate::resolve::tags;
use crate::resolve::things::bodies::unwrapping;
use crate::resolve::things::bodies::{files, layout, wrapping};
use crate::resolve::things::jobs;
use crate::resolve::things::parameters::binding;
use crate::resolve::things::reads::paging;
use crate::resolve::things::updates::{extras, main_update};
use crate::spec::Resource;

pub struct Made {
    pub resource: Resource,
    pub resource_facts: ResourceFacts,
}

/// Fails, with the reason, for a resource that could not work.
pub fn make<'d>(resolver: &Resolver<'_, 'd>, chosen: &ChosenResource<'d>) -> Result<Made, String> {
    let (inputs, sources) = (resolver.inputs, &chosen.sources);
    let (inference, api) = (&inputs.inference, inputs.api);
    let stated = sources.stated(resolver);

    // Its operations, and the envelope of each body.
    let family = sources.family(&stated);
    let bodies = unwrapping::decide(&stated, &family);
    let stated_envelope = family
        .read
        .and_then(|read| bodies.stated_envelope(api, read));

    // Its fields, with their uses.
    let wrapping = wrapping::decide(&stated, &family, &bodies);
    let sides = wrapping.bodies.map(Option::as_ref);
    let Shape { mut object, whole } =
        objects::of_resource(inference, resolver.name, &family, sides);
    wrapping.settle(resolver, &mut object.fields);
    layout::of_resource(&stated, &family, &bodies, &mut object);
    let fields = &mut object.fields;
    let json_body = layout::json_body(&stated, &family, fields);
    let extras = extras::decide(&stated, &family, stated_envelope.as_ref(), fields);
    let before_delete = behaviour::before_delete(&stated, &family);
    let mut others = extras::operations(&extras);
    others.extend(before_delete.map(|call| ("before_delete".to_owned(), call)));
    let after_delete = behaviour::after_delete(&stated, &family);
    others.extend(after_delete.map(|call| ("after_delete".to_owned(), call)));
    let binding = binding::bind_rest(&stated, &family, others, fields, |binding| {
        extras.iter().for_each(|call| call.bind_query(binding));
    })?;
    objects::mark_own_facts(fields);
    let deletion = family.delete.and_then(|delete| Body::request(api, delete));
    let deletion = deletion.map(|body| {
        (
            objects::add_delete_arguments(inference, fields, &body),
            body,
        )
    });
    if bodies.is_update_assumed {
        field::mark(fields, &binding.key, Use::KeyInUntypedPatch);
    }
    let update = family.update.map(|update| (update, sides.update));
    let updating = update.map(|update| main_update::decide(&stated, update, &binding, fields));
    object
        .rules
        .extend(behaviour::rules(&stated, &object.fields));

    // An attribute for each field.
    let owner = Owner {
        configured: sources.config.map(|(_, config)| &config.attributes),
        observed: sources.observation,
        addressing: binding.addressing(),
        ..Owner::of(OwnerKind::Resource {
            can_update: family.update.is_some() || !extras.is_empty() || is_hooked(resolver),
        })
    };
    stated.note_used("attributes");
    let mut outcome = walk::resolve(resolver, &owner, &mut object);

    // Its calls.
    let calls = Calls {
        family: &family,
        bodies: &bodies,
        binding: &binding,
        outcome: &outcome,
        whole: whole.and_then(|name| outcome.name(&name)),
    };
    let searched = family.read.filter(|_| family.search);
    let paging = searched.map(|read| paging::decide(&stated, |config| &config.paging, read, None));
    let mut resource = Resource {
        deprecated: sources.is_only_published
            || family.create.is_some_and(|create| create.deprecated),
        is_read_from_parent: family.is_held,
        key: outcome.path(&binding.key).unwrap_or_default(),
        import_id: binding
            .import_id
            .iter()
            .filter_map(|path| outcome.path(path))
            .collect(),
        create: family.create.map(|operation| {
            calls.write(operation, sides.create, &bodies.created, &outcome.in_create)
        }),
        update: family.update.map(|operation| {
            calls.write(operation, sides.update, &bodies.updated, &outcome.in_update)
        }),
        read: family
            .read
            .map(|read| calls.read(resolver, read, paging.clone())),
        delete: family.delete.map(|delete| calls.delete(delete, deletion)),
        before_delete: before_delete.map(|call| binding.call(call, &outcome)),
        after_delete: after_delete.map(|call| binding.call(call, &outcome)),
        extras: extras
            .iter()
            .filter_map(|extra| extra.finish(&binding, &outcome))
            .collect(),
        ..behaviour::decide(&stated, &family, &bodies.views)
    };
    if let Some(create) = resource
        .create
        .as_mut()
        .filter(|operation| operation.encoding.is_some())
    {
        files::encode_create(&stated, create);
    }
    if let Some((updating, call)) = updating.zip(resource.update.as_mut()) {
        updating.apply(call, sides.update, &outcome);
        resource.update_style = updating.style;
    }
    wrapping.apply(&object.fields, &outcome, &mut resource);
    if let Some(body) = json_body {
        body.apply(&outcome, &mut resource);
    }
    resource.attributes = std::mem::take(&mut outcome.attributes);
    resource.rules = std::mem::take(&mut outcome.rules);
    // An `update` hook may know the way back.
    if !is_hooked(resolver) {
        extras::mark_one_way(&mut resource);
    }
    lifecycle::share_scopes(&mut resource);
    // HashiCorp's configuration asks for their attributes, and no others.
    if !inputs.is_hashicorp() {
        twins::add(&mut resource);
    }

    resource.tags = tags::candidates(&stated, &resource.attributes);

    // What is said about it, and what it hands on.
    let mut resource_facts = ResourceFacts {
        attributes: std::mem::take(&mut outcome.inherited_facts),
        gone: resource.gone.clone(),
        envelope: stated_envelope,
        paging: None,
    };
    resource.list = list::decide(
        &stated,
        &list::Listed {
            family: &family,
            resource: &resource,
            binding: &binding,
            resource_facts: &resource_facts,
            paging,
        },
    );
    resource_facts.paging = paging::inherited(&stated, &resource);
    let parts = labels::Parts {
        family: &family,
        fields: &object.fields,
        key: &binding.key,
        outcome: &outcome,
        is_answered: bodies.created.object.is_some(),
    };
    labels::decide(&stated, &parts, &mut resource);
    let review = Review {
        resolver,
        family: &family,
        views: &bodies.views,
        fields: &object.fields,
        resource: &resource,
        outcome: &outcome,
        is_read_undocumented: bodies.is_read_undocumented,
    };
    doubts::raise_about_resource(&review);
    doubts::mark_replacements(resolver, &outcome, &mut resource);
    jobs::add_own(inputs, &bodies.views, &mut resource);
    stated.refuse_unused_keys();
    Ok(Made {
        resource,
        resource_facts,
    })
}

fn is_hooked(resolver: &Resolver) -> bool {
    // Alone, `provider` is never a resource's name.
    let mut hooked = resolver
        .inputs
        .config
        .hooks
        .iter()
        .filter(|hook| *hook != "provider");
    hooked.any(|text| text.trim_start_matches("resource.") == resolver.name)
}
