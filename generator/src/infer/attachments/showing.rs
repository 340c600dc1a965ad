//! Where a response shows what is attached, or what an object holds.

use super::member::{is_named, stem};
use super::site::Site;
use crate::base::names::{singular, snake};
use crate::infer::body::Body;
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::infer::rule::Inference;
use crate::infer::vocabulary::{ID, LOGIN, REFERENCE};
use crate::openapi::normalise::{Api, Form};
use crate::spec::Names;

pub struct Showing<'d> {
    /// An array of rows, or the one row for which there is room.
    pub rows: Body<'d>,
    /// The paths in a row at which the member may be named. An empty path means that each row is a
    /// member, as in a list of ids.
    pub at: Vec<Names>,
    /// The read is of the member, and its rows are parents.
    pub shows_parent: bool,
    /// Names agree, where otherwise only the path does.
    pub is_sure: bool,
}

pub fn find<'d>(
    inference: &Inference<'d>,
    read: Op<'d>,
    site: &Site,
    member: &str,
) -> Option<Showing<'d>> {
    let api = inference.api;
    let noun = site.noun.as_deref().unwrap_or(stem(member));
    if let Some(list) = envelopes::list(inference, read).map(|proposal| proposal.value) {
        let row = list.element(api)?;
        let is_about_them = is_named(read.route.last_literal(), stem(member));
        let is_beside = read.route.key() == site.collection;
        let named = named_in(api, &row, member);
        let is_sure = named.is_some() || is_about_them || row.schema.is_scalar();
        let at =
            named.or_else(|| own_keys(api, &row, member).filter(|_| is_about_them || is_beside));
        return Some(Showing {
            rows: list,
            at: at?,
            shows_parent: false,
            is_sure,
        });
    }
    let object = envelopes::object(inference, read)?.value;
    let shows_parent = read.route.key() != site.parent;
    let (rows, at) = match shows_parent {
        true => within(api, &object, &format!("{}_id", site.owner), &site.owner)?,
        false => within(api, &object, member, noun)?,
    };
    Some(Showing {
        rows,
        at,
        shows_parent,
        is_sure: true,
    })
}

/// `disk_ids: [..]`, `disk: {id}`, `external_sources: [..]`, or `leases: [{disk_id}]`.
fn within<'d>(
    api: &Api<'d>,
    object: &Body<'d>,
    member: &str,
    noun: &str,
) -> Option<(Body<'d>, Vec<Names>)> {
    let names = api.all_properties(&object.schema);
    let children = names
        .keys()
        .filter_map(|name| Some((*name, object.property(api, name)?)));
    let mut children: Vec<_> = children.chain(object.referred_children(api)).collect();
    // Beside `owners`, an `owner` is only the first of them.
    children.sort_by_key(|(_, child)| !child.is_array());
    let row_of = |child: &Body<'d>| child.element(api).unwrap_or(child.clone());
    let is_exact = |name: &str| stem(&singular(&snake(name))) == stem(member);
    let by = |fits: &dyn Fn(&str, &Body) -> bool| {
        let mut fitting = children.iter().filter(|(name, child)| fits(name, child));
        fitting.find_map(|(_, child)| {
            let row = row_of(child);
            let at = named_in(api, &row, member).or_else(|| own_keys(api, &row, member))?;
            Some((child.clone(), at))
        })
    };
    let by_rows = || {
        let lists = children.iter().filter(|(_, child)| child.is_array());
        let mut found = lists
            .filter_map(|(_, child)| Some((child.clone(), named_in(api, &row_of(child), member)?)));
        found.next().filter(|_| found.next().is_none())
    };
    by(&|name, _| is_exact(name))
        .or_else(|| by(&|name, child| child.is_array() && is_named(name, noun)))
        .or_else(by_rows)
}

/// In a row that is about a member: `disk_id`, `disk_name`, or `disk: {id}`.
fn named_in<'d>(api: &Api<'d>, row: &Body<'d>, member: &str) -> Option<Vec<Names>> {
    let mut ways = Vec::new();
    for (wire, handle) in api.all_properties(&row.schema).iter() {
        if stem(&snake(wire)) != stem(member) || REFERENCE.is(stem(member)) && snake(wire) != member
        {
            continue;
        }
        let child = Body {
            envelope: Vec::new(),
            schema: api.schema(handle),
        };
        let inner = own_keys(api, &child, member).into_iter().flatten();
        ways.extend(inner.map(|way| [vec![(*wire).to_owned()], way].concat()));
    }
    Some(ways).filter(|ways| !ways.is_empty())
}

/// In a row that is the member: its id; or if the argument may be either, its names too.
fn own_keys<'d>(api: &Api<'d>, row: &Body<'d>, member: &str) -> Option<Vec<Names>> {
    let schema = match &row.schema.form {
        Form::String | Form::Integer if row.schema.expands.is_none() => return Some(vec![vec![]]),
        Form::String | Form::Integer => return Some(vec![vec![], vec!["id".into()]]),
        Form::Mixed(alternatives) => {
            let mut all = alternatives.iter().map(|handle| api.schema(handle));
            all.find(|schema| !api.all_properties(schema).is_empty())?
        }
        _ => row.schema.clone(),
    };
    let is_id = ID.ends(member);
    let properties = api.all_properties(&schema);
    let keys = properties.iter().filter(|(name, handle)| {
        (ID.is(name) || !is_id && REFERENCE.is(name)) && api.schema(handle).is_scalar()
    });
    let mut keys: Vec<_> = keys.map(|(name, _)| *name).collect();
    // A `team_slug` is no team's `name`.
    let is_meant = |name: &&str| member.ends_with(&format!("_{}", snake(name)));
    if keys.iter().any(is_meant) {
        keys.retain(is_meant);
    }
    // Beside a `login`, a `name` is only for display, and may be another person's login.
    if keys.iter().any(|name| LOGIN.is(name)) {
        keys.retain(|name| *name != "name");
    }
    let ways: Vec<_> = keys.into_iter().map(|name| vec![name.to_owned()]).collect();
    Some(ways).filter(|ways| !ways.is_empty())
}
