//! A resource for one member of a parent, whose create is the attach and whose delete the detach.

use super::assembly::{self, Made};
use super::behaviour;
use super::member::{self, Membership};
use crate::facts::config::ResourceConfig;
use crate::infer::attachments::member::{Around, Sent};
use crate::infer::body::Body;
use crate::infer::descriptions;
use crate::infer::envelopes;
use crate::infer::family::{Family, Op};
use crate::infer::fields::build::{self, Object};
use crate::infer::fields::field::{Field, FieldKind, FromParameter, Use};
use crate::infer::fields::sides::Sides;
use crate::infer::objects;
use crate::infer::parameters::fill::in_path;
use crate::infer::rule::Inference;
use crate::infer::views::Views;
use crate::infer::vocabulary::{ID, REFERENCE};
use crate::openapi::normalise::{Api, Method};
use crate::resolve::attributes::inherited::ResourceFacts;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::attributes::owner::{Owner, OwnerKind};
use crate::resolve::attributes::{twins, walk};
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::Stated;
use crate::resolve::selection::resources::ChosenResource;
use crate::resolve::things::jobs;
use crate::resolve::things::parameters::binding;
use crate::resolve::things::parameters::requests::{Binding, set_body};
use crate::resolve::things::reads::paging;
use crate::resolve::things::updates::main_update;
use crate::spec::{
    Attachment, Attribute, Constant, Names, Operation, Paging, Resource, Source, Type,
};

/// Makes a resource, be it an attachment or not.
pub fn make<'d>(resolver: &Resolver<'_, 'd>, chosen: &ChosenResource<'d>) -> Result<Made, String> {
    let (inputs, sources) = (resolver.inputs, &chosen.sources);
    if !chosen.family.is_attachment {
        return assembly::make(resolver, chosen);
    }
    let (inference, api) = (&inputs.inference, inputs.api);
    let stated = sources.stated(resolver);
    let family = sources.family(&stated);
    let (Some(attach), Some(read), Some(detach)) = (family.create, family.read, family.delete)
    else {
        return Err("an attachment needs a `create`, a `read` and a `delete`".into());
    };
    let membership = member::decide(&stated, [attach, read, detach])?;
    let update = family
        .update
        .and_then(|operation| Body::request(api, operation));
    let mut object = arguments(inference, resolver.name, &family, &membership);
    let fields = &mut object.fields;
    let binding = bind(&stated, &family, &membership, fields)?;
    let undoing = membership.member.detach.around(api, detach);
    let undoing = undoing.map(|around| detach_arguments(inference, fields, &around));
    let updating = (family.update).map(|operation| {
        main_update::decide(&stated, (operation, update.as_ref()), &binding, fields)
    });
    (object.rules).extend(behaviour::rules(&stated, &object.fields));

    let owner = Owner {
        configured: sources.config.map(|(_, config)| &config.attributes),
        observed: sources.observation,
        addressing: binding.addressing(),
        ..Owner::of(OwnerKind::Resource {
            can_update: family.update.is_some(),
        })
    };
    stated.note_used("attributes");
    let outcome = walk::resolve(resolver, &owner, &mut object);

    let calls = Calls {
        api,
        binding: &binding,
        outcome: &outcome,
    };
    let paging = match family.is_held {
        true => Paging::LinkHeader,
        false => paging::decide(&stated, |config| &config.paging, read, None),
    };
    let import_id = binding.import_id.iter();
    let import_id: Vec<_> = import_id.filter_map(|path| outcome.path(path)).collect();
    let mut shown = import_id
        .iter()
        .rev()
        .skip(usize::from(membership.shows_parent));
    let mut resource = Resource {
        deprecated: sources.is_only_published || attach.deprecated,
        key: outcome.path(&binding.key).unwrap_or_default(),
        attachment: Some(Attachment {
            shown: shown.next().cloned().unwrap_or_default(),
            at: membership.shown_at.clone(),
            is_held: family.is_held,
            is_single: family.is_held && !membership.rows.is_array(),
        }),
        import_id,
        create: Some(calls.write(attach, &membership.member.attach, &outcome.in_create)),
        read: Some(calls.read(read, &membership.rows, paging)),
        update: (family.update)
            .map(|operation| calls.write(operation, &Sent::default(), &outcome.in_update)),
        delete: Some(calls.detach(
            detach,
            &membership.member.detach,
            &undoing.unwrap_or_default(),
        )),
        attributes: outcome.attributes.clone(),
        rules: outcome.rules.clone(),
        // What a row says of its status is about the member, and not about its being attached.
        ..behaviour::decide(&stated, &family, &Views::default())
    };
    if let Some((updating, call)) = updating.zip(resource.update.as_mut()) {
        updating.apply(call, update.as_ref(), &outcome);
        resource.update_style = updating.style;
    }
    if resource.description.is_empty() {
        resource.description = descriptions::of_call(attach);
    }
    add_advice(&mut resource, &membership);
    twins::add(&mut resource);
    jobs::add_own(inputs, &Views::default(), &mut resource);
    stated.refuse_unused_keys();
    let resource_facts = ResourceFacts::default();
    Ok(Made {
        resource,
        resource_facts,
    })
}

/// Tells users what the API's own words about the attach do not.
fn add_advice(resource: &mut Resource, membership: &Membership) {
    let ends_in_id = |way: &Names| way.last().is_some_and(|name| ID.ends(name));
    let is_by_id = membership.shown_at.iter().all(|way| match way.is_empty() {
        true => ends_in_id(&membership.rows.way()),
        false => ends_in_id(way),
    });
    let mut attributes = resource.attributes.iter_mut();
    let member = attributes.find(|attribute| resource.key.first() == Some(&attribute.name));
    let may_be_name =
        |attribute: &&mut Attribute| attribute.r#type == Type::String && !ID.ends(&attribute.name);
    if let Some(member) = member.filter(may_be_name).filter(|_| is_by_id) {
        let advice =
            "Give the member's id, because the API does not list attached members by name.";
        member.description = format!("{} {advice}", member.description).trim().to_owned();
    }
}

/// A read of the member itself takes the member, and none of the parents.
fn bind<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    membership: &Membership<'d>,
    fields: &mut Vec<Field<'d>>,
) -> Result<Binding<'d>, String> {
    let Some(read) = family.read.filter(|_| membership.shows_parent) else {
        return binding::bind(stated, family, Vec::new(), fields);
    };
    let writes = Family {
        read: None,
        ..*family
    };
    let mut binding = binding::bind(stated, &writes, Vec::new(), fields)?;
    let [parameter] = in_path(read).collect::<Vec<_>>()[..] else {
        return Err(format!(
            "`{read}` must have one parameter in its path, for the member"
        ));
    };
    binding.set(read, parameter, Source::Attribute(binding.key.clone()));
    Ok(binding)
}

/// The member, and whatever else the attach and the update take. Other properties of a row describe the member.
fn arguments<'d>(
    inference: &Inference<'d>,
    name: &str,
    family: &Family<'d>,
    membership: &Membership<'d>,
) -> Object<'d> {
    let (api, member) = (inference.api, &membership.member);
    let around = family
        .create
        .and_then(|operation| member.attach.around(api, operation));
    let update = family
        .update
        .and_then(|operation| Body::request(api, operation));
    let row = membership.rows.element(api);
    // A row that is the member itself has its own `name` and `tags`, and not the attachment's.
    let is_about_link = |way: &Names| way.first().is_some_and(|text| !REFERENCE.is(text));
    let row = row.filter(|_| membership.shown_at.iter().all(is_about_link));
    let schema = |body: Option<Body<'d>>| body.filter(Body::is_object).map(|body| body.schema);
    let sides = Sides {
        create: Some(
            schema(around.as_ref().map(|around| around.object.clone())).unwrap_or_default(),
        ),
        update: schema(update),
        read: Some(schema(row).unwrap_or_default()),
        written: None,
    };
    let mut object = build::of_object(inference, name, &sides);
    let spoken_for = around.map(|around| around.spoken_for).unwrap_or_default();
    (object.fields).retain(|field| {
        field.is_input() && !spoken_for.contains(&field.wire) && field.name != member.name
    });
    let sides = Sides::of_request(membership.schema.clone());
    let field = Field {
        kind: FieldKind::Parameter(FromParameter {
            is_in_path: false,
            is_shown: true,
            is_sent_in_update: false,
        }),
        uses: vec![
            Use::FillsRequired,
            Use::Addresses,
            Use::Key {
                is_chosen: true,
                is_nested: false,
            },
        ],
        ..build::of_value(inference, &member.name, &sides)
    };
    object.fields.insert(0, field);
    object
}

/// The fields that the detach takes: those that it requires, and those that the attach has too.
fn detach_arguments<'d>(
    inference: &Inference<'d>,
    fields: &mut Vec<Field<'d>>,
    around: &Around<'d>,
) -> Names {
    objects::add_delete_arguments(inference, fields, &around.object);
    let is_spoken_for = |field: &Field| around.spoken_for.contains(&field.wire);
    fields
        .retain(|field| !matches!(field.kind, FieldKind::DeleteArgument) || !is_spoken_for(field));
    let taken = inference.api.all_properties(&around.object.schema);
    let sent = fields.iter().filter(|field| {
        taken.contains_key(&*field.wire) && !is_spoken_for(field) && !field.has(Use::Addresses)
    });
    sent.map(|field| field.name.clone()).collect()
}

struct Calls<'a, 'd> {
    api: &'a Api<'d>,
    binding: &'a Binding<'d>,
    outcome: &'a Outcome,
}

impl<'d> Calls<'_, 'd> {
    /// The response is never taken for the attachment, since it shows the parent, the member or a job.
    fn write(&self, write: Op<'d>, sent: &Sent, constants: &[Constant]) -> Operation {
        let mut call = self.binding.call(write, self.outcome);
        let around = sent.around(self.api, write).map(|around| around.object);
        set_body(&mut call, write, &around.unwrap_or_default(), self.outcome);
        let fixed = sent.fixed.iter().map(|(name, value)| Constant {
            at: vec![name.clone()],
            value: value.to_string(),
        });
        call.constants = fixed.chain(constants.iter().cloned()).collect();
        call.member_at = sent.at.iter().cloned().map(String::from).collect();
        call.returns_other = true;
        call
    }

    /// A DELETE has a body only if there is something to say in it.
    fn detach(&self, detach: Op<'d>, sent: &Sent, fields: &[String]) -> Operation {
        let mut call = self.write(detach, sent, &[]);
        call.sends = self.outcome.names(fields);
        let is_idle = call.sends.is_empty() && sent.at.is_empty() && sent.fixed.is_empty();
        if is_idle && detach.method == Method::Delete {
            call.encoding = None;
        }
        call
    }

    fn read(&self, read: Op<'d>, rows: &Body<'d>, paging: Paging) -> Operation {
        Operation {
            response_envelope: rows.way(),
            always_listed: envelopes::is_required(self.api, read, &rows.envelope),
            paging: Some(paging),
            ..self.binding.call(read, self.outcome)
        }
    }
}
