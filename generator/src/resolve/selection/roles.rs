//! Which operation has which role in one resource.

use crate::facts::config::ResourceConfig;
use crate::infer::envelopes;
use crate::infer::family::{Family, Op, Role};
use crate::infer::operations::completion;
use crate::infer::operations::found::Found;
use crate::infer::rule::Proposal;
use crate::resolve::resolver::decision::Decided;
use crate::resolve::resolver::inputs::{Fault, NONE};
use crate::resolve::resolver::stated::Stated;
use crate::spec::Creation;

pub fn family<'d>(stated: &Stated<'_, 'd, ResourceConfig>, found: &Found<'d>) -> Family<'d> {
    let inference = &stated.resolver.inputs.inference;
    let [create, read, update, delete] = Role::ALL.map(|role| {
        let pick = move |config: &ResourceConfig| match role {
            Role::Create => config.create.clone(),
            Role::Read => config.read.clone(),
            Role::Update => config.update.clone(),
            Role::Delete => config.delete.clone(),
        };
        operation(stated, role.key(), pick, found.get(role))
    });
    let mut family = Family {
        create: create.value,
        read: read.value,
        update: update.value,
        delete: delete.value,
        ..Family::default()
    };
    family.is_attachment = is_attachment(stated, found);
    if family.is_attachment {
        let is_paged = stated
            .layers
            .iter()
            .any(|layer| layer.says.paging.is_some());
        let is_list = |read| is_paged || envelopes::list(inference, read).is_some();
        (family.search, family.is_held) = (true, !family.read.is_some_and(is_list));
    } else if family.read.is_some() {
        family.search = search(stated, &family, found, &read);
        family.is_held = family.search && found.is_held && !found.is_attachment && !read.overrides;
    }
    if family.create.is_some() {
        if found.exists && !create.overrides {
            family.creation = Creation::Adopt;
        }
        let question = stated.about("creation", |config| config.creation);
        let creation = question.or(completion::creation(inference, &family));
        family.creation = creation.map(|decided| decided.value).unwrap_or_default();
    }
    family
}

/// Decides a key whose value is `METHOD /path` or `none`.
pub fn operation<'d, C>(
    stated: &Stated<'_, 'd, C>,
    key: &str,
    pick: impl Fn(&C) -> Option<String>,
    proposal: Option<Proposal<Op<'d>>>,
) -> Decided<Option<Op<'d>>> {
    let inputs = stated.resolver.inputs;
    // One spelling for each operation, so that restating a proposal does not override it.
    let usual = |text: String| inputs.operation(&text).map_or(text, ToString::to_string);
    let check = |text: &String| {
        inputs.check_operation(text)?;
        let body = inputs
            .operation(text)
            .and_then(|operation| operation.request.as_ref());
        match body.filter(|body| body.encoding.is_none()) {
            Some(body) => Err(Fault::new(
                format!("`{text}` takes {}", body.media),
                "providers send only JSON and forms; write `none`, and send the request from a hook",
            )),
            None => Ok(()),
        }
    };
    let decided = stated
        .about(key, |config| pick(config).map(usual))
        .check(check)
        .or_absent(
            proposal.map(|proposal| proposal.map(ToString::to_string)),
            NONE.into(),
        );
    decided.map(|text| inputs.operation(&text))
}

fn is_attachment<'d>(stated: &Stated<'_, 'd, ResourceConfig>, found: &Found<'d>) -> bool {
    let proposal = found.create.filter(|_| found.is_attachment);
    let question = stated.about("attachment", |config| {
        config
            .attachment
            .or(config.member.is_some().then_some(true))
    });
    let decided = question.or(proposal.map(|proposal| proposal.with(true)));
    decided.is_some_and(|decided| decided.value)
}

fn search<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    found: &Found<'d>,
    read: &Decided<Option<Op<'d>>>,
) -> bool {
    let inference = &stated.resolver.inputs.inference;
    let proposal = match found.read.filter(|_| !read.overrides) {
        Some(own) => Some(own.with(found.search)),
        None => completion::search(inference, family),
    };
    // A section that gives a list as the read, and says how to page it or what to look for.
    let is_implied = |config: &ResourceConfig| {
        let get = read.value.filter(|_| config.read.is_some())?;
        let is_keyed = config.key.is_some() || completion::takes_less(get, family);
        let is_list = config.paging.is_some() || envelopes::list(inference, get).is_some();
        let says_how = config.key.is_some() || config.paging.is_some();
        (says_how && is_keyed && is_list).then_some(true)
    };
    let question = stated.about("search", |config| {
        config.search.or_else(|| is_implied(config))
    });
    question.or_absent(proposal, false).value
}
