//! Decides where an attachment's calls name its member, and where its read shows it.

use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::base::names::{self, is_attribute_name};
use crate::facts::config::{MemberConfig, ResourceConfig};
use crate::history::Published;
use crate::infer::attachments::member::{Member, Sent};
use crate::infer::attachments::pairs;
use crate::infer::attachments::showing::Showing;
use crate::infer::body::Body;
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::openapi::normalise::{Api, Schema};
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::{dotted, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::resolve::things::bodies::unwrapping::{self, envelope};
use crate::spec::{Constant, Names, Operation};

pub struct Membership<'d> {
    pub member: Member,
    pub schema: Rc<Schema<'d>>,
    /// An array of rows, or the one row for which there is room.
    pub rows: Body<'d>,
    pub shown_at: Vec<Names>,
    pub shows_parent: bool,
}

/// Fails, with the reason, for an attachment that could not work.
pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    [attach, read, detach]: [Op<'d>; 3],
) -> Result<Membership<'d>, String> {
    let inference = &stated.resolver.inputs.inference;
    let api = inference.api;
    let proposal = pairs::describe(inference, [attach, read, detach]);
    let baseline = stated.resolver.intact_baseline();
    let published = baseline.and_then(|baseline| published(baseline.entry));
    let published = published.filter(|config| check(api, config, attach, detach).is_ok());
    let name = published.as_ref().map(|config| config.name.clone());
    let decided = stated
        .about("member", |config| config.member.clone())
        .check(|config| check(api, config, attach, detach))
        .published_if(published, |other| {
            other.map(|config| &config.name) != name.as_ref()
        })
        .or(proposal
            .as_ref()
            .map(|proposal| proposal.with(as_config(&proposal.value))))
        .ok_or("tfsmith cannot tell where the requests hold the member; say so with `member`")?;
    let is_guess = proposal
        .as_ref()
        .is_some_and(|proposal| !proposal.value.1.is_sure);
    if is_guess && !decided.origin.is_fact() {
        doubt(stated, &decided.value, read);
    }
    let rows = proposal.map(|proposal| proposal.map(|(_, shown)| shown.rows));
    let question = stated.about("response_envelope", |config| {
        config.response_envelope.clone()
    });
    let envelope = baseline.and_then(|baseline| baseline.call("read", read));
    let envelope = envelope.map(|call| spelled(&call.response_envelope));
    let rows = unwrapping::unwrap(
        api,
        question.published_if(envelope, |other| other.is_none_or(String::is_empty)),
        Body::response(api, read).unwrap_or_default(),
        rows.or_else(|| envelopes::list(inference, read)),
    );
    let (config, rows) = (decided.value, rows.value);
    let member = of_config(&config);
    if rows.envelope.is_empty() && !rows.is_array() {
        return Err(format!(
            "tfsmith cannot tell where `{read}` returns the members; say so with `response_envelope`"
        ));
    }
    if rows.is_array() && !member.is_named_in(attach, detach) {
        return Err(format!(
            "`{detach}` does not identify a member, so it would remove other members too"
        ));
    }
    let mut shown_at: Vec<_> = config.shown_at.iter().map(|way| dotted(way)).collect();
    shown_at.extend(shown_at.is_empty().then(Vec::new));
    Ok(Membership {
        schema: member.attach.schema(api, attach).unwrap_or_default(),
        member,
        rows,
        shown_at,
        shows_parent: config.shows_parent,
    })
}

fn check<'d>(
    api: &Api<'d>,
    config: &MemberConfig,
    attach: Op<'d>,
    detach: Op<'d>,
) -> Result<(), Fault> {
    Fault::unless(
        is_attribute_name(&config.name),
        "the member needs a `name`, in snake_case",
        "give the name of the member's argument, such as `name: user_id`",
    )?;
    let member = of_config(config);
    let is_there = |sent: &Sent, write| {
        sent.schema(api, write)
            .is_some_and(|schema| schema.is_scalar())
    };
    let is_in_path = member.attach.at.is_empty() && attach.route.own_parameter().is_some();
    Fault::unless(
        is_in_path || is_there(&member.attach, attach),
        format!(
            "`{attach}` has no string or number at `{}`",
            config.attach_at
        ),
        "give the member's location as `attach_at`, with `0` for an array: `user_ids.0`",
    )?;
    Fault::unless(
        member.detach.at.is_empty() || is_there(&member.detach, detach),
        format!(
            "`{detach}` has no string or number at `{}`",
            config.detach_at
        ),
        "correct `detach_at`, or leave it out if the member is in the path",
    )
}

fn as_config((member, shown): &(Member, Showing)) -> MemberConfig {
    MemberConfig {
        name: member.name.clone(),
        attach_at: spelled(&member.attach.at),
        attach_with: member.attach.fixed.iter().cloned().collect(),
        detach_at: spelled(&member.detach.at),
        detach_with: member.detach.fixed.iter().cloned().collect(),
        shown_at: shown.at.iter().map(|way| spelled(way)).collect(),
        shows_parent: shown.shows_parent,
    }
}

fn published(entry: &Published) -> Option<MemberConfig> {
    let (attachment, key) = (entry.attachment.as_ref()?, entry.identity.last()?);
    let (attach, detach) = (entry.call("create")?, entry.call("delete")?);
    let member = entry
        .attributes
        .iter()
        .find(|old| Some(&old.name) == key.first())?;
    let fixed = |call: &Operation| {
        let each = |fixed: &Constant| Some((spelled(&fixed.at), fixed.value.parse().ok()?));
        call.constants.iter().filter_map(each).collect()
    };
    Some(MemberConfig {
        name: member.wire_name().to_owned(),
        attach_at: spelled(&attach.member_at),
        attach_with: fixed(attach),
        detach_at: spelled(&detach.member_at),
        detach_with: fixed(detach),
        shown_at: attachment.at.iter().map(|way| spelled(way)).collect(),
        shows_parent: attachment.shown != *key,
    })
}

fn of_config(config: &MemberConfig) -> Member {
    let sent = |at: &str, fixed: &IndexMap<String, Json>| Sent {
        at: envelope(at),
        fixed: fixed.clone().into_iter().collect(),
    };
    Member {
        name: config.name.clone(),
        attach: sent(&config.attach_at, &config.attach_with),
        detach: sent(&config.detach_at, &config.detach_with),
    }
}

fn doubt(stated: &Stated<ResourceConfig>, config: &MemberConfig, read: Op) {
    let name = &config.name;
    // Nobody disputes that `member_id` is a row's `id`.
    if (config.shown_at.iter()).all(|shown| name.ends_with(&names::attribute(shown))) {
        return;
    }
    let shown = config.shown_at.join("` or `");
    let doubt = Doubt::new(
        Risk::GuessedKey,
        format!("`{name}` is guessed to be the `{shown}` of an item of `{read}`"),
        "copy `member` from `tfsmith explain NAME`, and give it the right `shown_at`",
    );
    stated.resolver.doubt(doubt.about(name));
}
