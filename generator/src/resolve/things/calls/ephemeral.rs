//! One ephemeral resource.

use super::main_call::{self, Parts};
use crate::facts::config::EphemeralConfig;
use crate::infer::body::Body;
use crate::infer::descriptions;
use crate::infer::family::Op;
use crate::infer::fields::field::{self, Field, Use};
use crate::infer::rule::Proposal;
use crate::infer::{calls, envelopes};
use crate::openapi::normalise::{Api, summary};
use crate::resolve::attributes::owner::{Owner, OwnerKind};
use crate::resolve::attributes::walk;
use crate::resolve::published;
use crate::resolve::published::calls::PublishedBody;
use crate::resolve::resolver::decision::as_published;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::paths::{dotted, locate, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::resolve::selection::calls::ChosenCall;
use crate::resolve::selection::roles;
use crate::resolve::things::bodies::unwrapping;
use crate::resolve::things::parameters::requests::set_body;
use crate::spec::{Ephemeral, Names};

/// A call that renews or closes.
struct FollowUp<'d> {
    operation: Op<'d>,
    body: Option<Body<'d>>,
    /// The fields in its body.
    sends: Names,
}

pub fn make<'d>(
    resolver: &Resolver<'_, 'd>,
    ChosenCall { call, .. }: &ChosenCall<'d, EphemeralConfig>,
) -> Result<Ephemeral, String> {
    let (inputs, open, proposed) = (resolver.inputs, call.main, call.proposed);
    let inference = &inputs.inference;
    let stated = main_call::stated(resolver, call);
    roles::operation(&stated, "open", |config| config.open.clone(), proposed.main);
    let renew = roles::operation(
        &stated,
        "renew",
        |config| config.renew.clone(),
        proposed.renew,
    )
    .value;
    let close = roles::operation(
        &stated,
        "close",
        |config| config.close.clone(),
        proposed.close,
    )
    .value;
    let closed = Stated::<EphemeralConfig>::closed(resolver);
    let question = closed.about("response_envelope", |_| None);
    let question = unwrapping::keeping(question, PublishedBody::response(resolver, "open", open));
    let whole = Body::response(inputs.api, open).unwrap_or_default();
    let result = unwrapping::unwrap(
        inputs.api,
        question,
        whole,
        envelopes::object(inference, open),
    );
    let result = Some(result.value)
        .filter(Body::is_object)
        .ok_or("the response is not an object")?;
    let mut parts = Parts::new(
        resolver,
        open,
        renew.into_iter().chain(close).collect(),
        Some(result),
    )?;

    let fields = &mut parts.object.fields;
    let secret = calls::credential(inference, fields).or_else(|| {
        let baseline = resolver.intact_baseline()?;
        let (_, path) = published::fields::locate(baseline, fields, &baseline.entry.credential)?;
        path.map(as_published)
    });
    if let Some(secret) = &secret {
        field::mark(fields, &secret.value, Use::Credential);
    }
    let [renew, close] = [renew, close].map(|found| follow_up(inputs.api, found?, fields));
    // A call that names no token, as a sign-out does not, is about the one that it is made with.
    let is_nameless = parts.binding.key.is_empty()
        && [&renew, &close]
            .into_iter()
            .flatten()
            .any(|follow_up| follow_up.sends.is_empty());
    let secret = secret.filter(|_| is_nameless);
    let credential = path(
        &stated,
        fields,
        ("credential", |config| &config.credential),
        secret,
    );
    let lasts = calls::lifetime(inference, fields).filter(|_| renew.is_some());
    let lifetime = path(
        &stated,
        fields,
        ("lifetime", |config| &config.lifetime),
        lasts,
    );

    let owner = Owner {
        configured: call.config.map(|(_, config)| &config.attributes),
        addressing: [
            parts.binding.addressing(),
            vec![credential.clone(), lifetime.clone()],
        ]
        .concat(),
        ..Owner::of(OwnerKind::Ephemeral)
    };
    let outcome = walk::resolve(resolver, &owner, &mut parts.object);
    let [renew, close] = [renew, close].map(|found| {
        let found = found.filter(|_| !is_nameless || !credential.is_empty())?;
        let mut call = parts.binding.call(found.operation, &outcome);
        call.sends = outcome.names(&found.sends);
        if let Some(body) = &found.body {
            set_body(&mut call, found.operation, body, &outcome);
        }
        Some(call)
    });
    let description = stated.only("description", |config| &config.description);
    stated.refuse_unused_keys();
    Ok(Ephemeral {
        hooks: false,
        name: resolver.name.to_owned(),
        open: parts.main_call(resolver, &outcome),
        description: description
            .as_deref()
            .map_or_else(|| descriptions::of_call(open), summary),
        category: resolver.inputs.api.category([open]),
        deprecated: call.is_only_published || open.deprecated,
        renew,
        close,
        credential: outcome.path(&credential).unwrap_or_default(),
        lifetime: outcome.path(&lifetime).unwrap_or_default(),
        attributes: outcome.attributes,
        rules: outcome.rules,
    })
}

/// None if its body requires something that no field holds.
fn follow_up<'d>(api: &Api<'d>, operation: Op<'d>, fields: &[Field]) -> Option<FollowUp<'d>> {
    let body = Body::request(api, operation);
    let properties = body
        .as_ref()
        .map(|body| api.all_properties(&body.schema))
        .unwrap_or_default();
    let sent: Vec<_> = fields
        .iter()
        .filter(|field| properties.contains_key(&*field.wire))
        .collect();
    let is_held = |name: &String| sent.iter().any(|field| field.wire == *name);
    body.iter()
        .flat_map(Body::required)
        .all(is_held)
        .then(|| FollowUp {
            operation,
            sends: sent.iter().map(|field| field.name.clone()).collect(),
            body: body.clone(),
        })
}

type Key = (&'static str, fn(&EphemeralConfig) -> &Option<String>);

/// Decides a key that names a field.
fn path(
    stated: &Stated<EphemeralConfig>,
    fields: &[Field],
    (key, pick): Key,
    proposal: Option<Proposal<Names>>,
) -> Names {
    let find = |path: &String| {
        let found = locate(fields, &dotted(path));
        found.map_err(|remedy| Fault::new("there is no such attribute", remedy))
    };
    let decided = stated
        .about(key, |config| pick(config).clone())
        .check(|path| find(path).map(drop))
        .or(proposal.map(|proposal| proposal.map(|names| spelled(&names))));
    decided
        .and_then(|path| find(&path.value).ok())
        .unwrap_or_default()
}
