//! Two ways of managing one membership would undo each other, so only one is exported.

use std::collections::BTreeSet;

use super::account::{Account, at, text};
use super::omissions::{is_argument, stem};
use super::references::Targets;
use super::sources::shown;
use crate::base::names::singular;
use crate::base::words::last_word;
use crate::output::sample::overlap;
use crate::spec::{Attribute, Mode};

/// Each is for a resource's position.
#[derive(Default)]
pub struct Overlaps {
    /// The names of arguments to leave out.
    pub arguments: Vec<(usize, String)>,
    /// Why the resource is left out.
    pub resources: Vec<(usize, String)>,
}

/// Attachments are kept in place of their parent's argument, unless that is required.
pub fn find(account: &Account, targets: &Targets, resources: &[usize]) -> Overlaps {
    let (spec, mut found) = (account.spec, Overlaps::default());
    let mut joined: Vec<(usize, BTreeSet<(usize, usize)>)> = Vec::new();
    for &position in resources {
        let pairs = pairs(account, targets, position);
        let reversed = BTreeSet::from_iter(pairs.iter().map(|(parent, member)| (*member, *parent)));
        if let Some((other, _)) = joined.iter().find(|(_, theirs)| *theirs == reversed) {
            let name = &spec.resources[*other].name;
            (found.resources).push((position, format!("{name} joins the same objects.")));
            continue;
        }
        if !pairs.is_empty() {
            joined.push((position, pairs));
        }
        let declared = overlap(spec, &spec.resources[position]);
        let declared = declared.map(|overlap| (overlap.holder, overlap.argument));
        let Some((holder, argument)) = declared.or_else(|| same_members(account, position)) else {
            continue;
        };
        if argument.mode == Mode::Required && resources.contains(&holder) {
            let (name, holder) = (&argument.name, &spec.resources[holder].name);
            let reason = format!("`{name}` of {holder} holds the same members.");
            found.resources.push((position, reason));
        } else if account.outcomes[position].skipped.is_none() {
            found.arguments.push((holder, argument.name.clone()));
        }
    }
    found
}

/// The parent and the member of each object that joins two others.
fn pairs(account: &Account, targets: &Targets, resource: usize) -> BTreeSet<(usize, usize)> {
    let member = shown(&account.spec.resources[resource]);
    let pair = |object: usize| {
        let parent = account.objects[object].ancestors.first()?;
        Some((*parent, targets.at(object, member)?))
    };
    let objects = account.outcomes[resource].objects.clone();
    objects.map(pair).collect::<Option<_>>().unwrap_or_default()
}

/// The parent's list that is named for the members, and has each of them.
fn same_members<'a>(account: &Account<'a>, position: usize) -> Option<(usize, &'a Attribute)> {
    let resource = &account.spec.resources[position];
    let members = &account.objects[account.outcomes[position].objects.clone()];
    let holder = account.objects[*members.first()?.ancestors.first()?].resource;
    let nouns = [stem(shown(resource).last()?), last_word(&resource.name)];
    let has_each = |argument: &Attribute| {
        let parents = account.outcomes[holder].objects.clone();
        let held = parents.flat_map(|parent| {
            let items = account.objects[parent].state[&argument.name].as_array();
            let items = items.into_iter().flatten();
            items.map(move |item| (Some(parent), text(item).or_else(|| text(&item["id"]))))
        });
        let held = BTreeSet::from_iter(held);
        members.iter().all(|member| {
            let key = text(at(&member.state, shown(resource)));
            held.contains(&(member.ancestors.first().copied(), key))
        })
    };
    let arguments = account.spec.resources[holder].attributes.iter();
    let mut named =
        arguments.filter(|it| is_argument(it) && nouns.contains(&stem(&singular(&it.name))));
    Some((holder, named.find(|argument| has_each(argument))?))
}
