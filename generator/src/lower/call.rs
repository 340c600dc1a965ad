//! Actions and ephemeral resources: one call's arguments, and for the latter its result.

use indexmap::IndexMap;

use super::attributes::{self, Sides};
use super::binding::{Binder, Binding};
use super::resource::{operation_of, set_request};
use super::views::Views;
use super::{Inputs, behaviour, dotted, evident, examples, overrides};
use crate::base::names;
use crate::discover::bodies::{self, Body};
use crate::discover::{Call, Family, Op};
use crate::spec::{Action, Attribute, Ephemeral, Flag, Mode, Names, Operation, Type, Validator};

const LIFETIMES: [&str; 8] = [
    "expires_in",
    "lease_duration",
    "ttl",
    "expires_at",
    "expire_time",
    "expiration",
    "expiry",
    "expires",
];

struct Parts {
    attributes: Vec<Attribute>,
    rules: Vec<Validator>,
    binding: Binding,
    main: Operation,
    description: String,
}

fn plain(operation: Op, binding: &Binding) -> Operation {
    operation_of(operation, binding, [&IndexMap::new(); 2])
}

fn parts<'d>(
    inputs: Inputs<'d>,
    call: &Call<'d>,
    result: Option<Body<'d>>,
) -> Result<Parts, String> {
    let request = Body::whole(inputs.api, call.main.request.as_ref());
    let (object, bare): (Vec<_>, Vec<_>) = request
        .iter()
        .map(|body| body.schema.clone())
        .partition(|schema| schema.object().is_some());
    let sides = Sides {
        create: object.first().cloned(),
        read: result.as_ref().map(|body| body.schema.clone()),
        ..Sides::default()
    };
    let (mut attributes, rules) = attributes::of_object(inputs, &call.name, &sides);
    object
        .first()
        .and_then(|schema| call.main.request.as_ref()?.example.or(schema.example))
        .into_iter()
        .for_each(|example| examples::spread(&mut attributes, example));
    let whole = bare
        .first()
        .filter(|schema| schema.node.is_some())
        .map(|schema| {
            let mut body = attributes::of_value(
                inputs,
                "body",
                &Sides {
                    create: Some(schema.clone()),
                    ..Sides::default()
                },
            );
            body.rename(
                attributes
                    .iter()
                    .map(|other| &other.name)
                    .collect::<names::Taken>()
                    .claim("body"),
            );
            attributes.push(body.clone());
            body.name
        });

    let mut others: Vec<_> = call.operations().skip(1).collect();
    others.sort_by_key(|other| other.route.parameter_count());
    let mut family = Family {
        name: call.name.clone(),
        create: Some(call.main),
        delete: others.pop(),
        ..Family::default()
    };
    let mut binder = Binder {
        inputs,
        attributes: &mut attributes,
        binding: Binding::default(),
    };
    binder.bind(&mut family, &others)?;
    let binding = binder.binding;
    if overrides::attribute_at(&mut attributes, &binding.key)
        .is_some_and(|key| key.mode == Mode::Computed && key.has(Flag::Unread))
    {
        return Err("its response does not show the key that closing it needs".into());
    }
    attributes.iter_mut().for_each(drop_update_flags);

    let mut main = Operation {
        sends_only: whole,
        response_envelope: result.map(|body| body.envelope).unwrap_or_default(),
        ..plain(call.main, &binding)
    };
    request
        .iter()
        .for_each(|body| set_request(&mut main, call.main, body));
    let texts = [
        call.config
            .and_then(|config| config.description)
            .unwrap_or_default(),
        call.main.summary,
        call.main.description,
    ];
    let description = evident::description(
        texts
            .into_iter()
            .find(|text| !text.is_empty())
            .unwrap_or_default(),
    );
    Ok(Parts {
        attributes,
        rules,
        binding,
        main,
        description,
    })
}

fn drop_update_flags(attribute: &mut Attribute) {
    attribute.flags.retain(|flag| {
        !matches!(
            flag,
            Flag::NotInUpdate | Flag::ForcesReplacement | Flag::Stable | Flag::Unread
        )
    });
    attribute
        .children_mut()
        .into_iter()
        .flatten()
        .for_each(drop_update_flags);
}

pub fn action<'d>(inputs: Inputs<'d>, call: &Call<'d>) -> Result<Action, String> {
    fn drop_outputs(attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| attribute.mode != Mode::Computed);
        attributes
            .iter_mut()
            .filter_map(Attribute::children_mut)
            .for_each(drop_outputs);
    }
    let Parts {
        mut attributes,
        rules,
        main,
        description,
        ..
    } = parts(inputs, call, None)?;
    drop_outputs(&mut attributes);
    let job = match call.config.and_then(|config| config.job) {
        Some(job) => behaviour::configured_job(inputs, ["actions", &call.name], job),
        None => behaviour::evident_job(inputs, &Views::default(), call.main),
    };
    let mut action = Action {
        name: call.name.clone(),
        attributes,
        invoke: main,
        description,
        deprecated: call.main.deprecated,
        rules,
        job,
    };
    overrides::apply_to_action(inputs.file, call.config, &mut action);
    Ok(action)
}

pub fn ephemeral<'d>(inputs: Inputs<'d>, call: &Call<'d>) -> Result<Ephemeral, String> {
    let result =
        bodies::object(inputs.api, call.main).filter(|body| body.schema.object().is_some());
    let Parts {
        mut attributes,
        rules,
        binding,
        main,
        description,
    } = parts(
        inputs,
        call,
        Some(result.ok_or("its response is not an object")?),
    )?;
    let secret = find(&attributes, &|attribute| {
        attribute.mode == Mode::Computed
            && attribute.r#type == Type::String
            && evident::is_credential(&attribute.name)
            && !attribute.name.contains("refresh")
    });
    overrides::attribute_at(&mut attributes, &secret)
        .into_iter()
        .for_each(|attribute| attribute.set(Flag::Sensitive, true));

    let follow_up = |operation: Op<'d>| {
        let mut lowered = plain(operation, &binding);
        let Some(body) = Body::whole(inputs.api, operation.request.as_ref()) else {
            return Some(lowered);
        };
        let is_named = |attribute: &&Attribute| {
            inputs
                .api
                .all_properties(&body.schema)
                .contains_key(attribute.wire_name())
        };
        let sent: Vec<_> = attributes.iter().filter(is_named).collect();
        let mut required = body
            .schema
            .object()
            .into_iter()
            .flat_map(|object| &object.required);
        lowered.sends = sent
            .iter()
            .map(|attribute| attribute.name.clone())
            .collect();
        set_request(&mut lowered, operation, &body);
        required
            .all(|name| sent.iter().any(|attribute| attribute.wire_name() == name))
            .then_some(lowered)
    };
    let [renew, close] = [call.renew, call.close].map(|operation| follow_up(operation?));
    // A call that names no token, as a sign-out does not, is about the one that it is made with.
    let is_nameless = binding.key.is_empty()
        && [&renew, &close]
            .into_iter()
            .flatten()
            .any(|operation| operation.sends.is_empty());
    let configured = |key, path: Option<&str>| {
        let resolved = overrides::resolve(&attributes, &dotted(path?));
        resolved
            .map_err(|remedy| {
                inputs.file.reject(
                    &["ephemeral_resources", &call.name, key],
                    "there is no such attribute",
                    remedy,
                )
            })
            .ok()
    };
    let credential = configured(
        "credential",
        call.config.and_then(|config| config.credential),
    )
    .or(is_nameless.then_some(secret))
    .unwrap_or_default();
    let lifetime = configured("lifetime", call.config.and_then(|config| config.lifetime));
    let evident = || {
        LIFETIMES
            .iter()
            .map(|name| find(&attributes, &|attribute| attribute.name == *name))
            .find(|path| !path.is_empty() && renew.is_some())
    };
    let lifetime = lifetime.or_else(evident).unwrap_or_default();
    let [renew, close] = [renew, close]
        .map(|operation| operation.filter(|_| !is_nameless || !credential.is_empty()));

    let mut ephemeral = Ephemeral {
        name: call.name.clone(),
        attributes,
        open: main,
        description,
        deprecated: call.main.deprecated,
        rules,
        renew,
        close,
        credential,
        lifetime,
    };
    overrides::apply_to_ephemeral(inputs.file, call.config, &mut ephemeral);
    Ok(ephemeral)
}

/// The path of the first attribute that fits, at the top or one object down; empty if none does.
fn find(attributes: &[Attribute], fits: &dyn Fn(&Attribute) -> bool) -> Names {
    let top = attributes
        .iter()
        .filter(|attribute| fits(attribute))
        .map(|attribute| vec![attribute.name.clone()]);
    let inner = attributes
        .iter()
        .filter(|parent| parent.r#type.is_object())
        .flat_map(|parent| {
            parent
                .children()
                .iter()
                .filter(|child| fits(child))
                .map(|child| vec![parent.name.clone(), child.name.clone()])
        });
    top.chain(inner).next().unwrap_or_default()
}
