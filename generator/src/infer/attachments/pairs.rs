//! Finds attachments among the operations: an attach, its detach, and a read that shows the result.

use super::member::{self, Member, stem};
use super::showing::{self, Showing};
use super::site::{self, Site};
use crate::base::names::{plural, snake};
use crate::infer::body::{Body, Step};
use crate::infer::family::{Family, Op};
use crate::infer::operations::found::Found;
use crate::infer::operations::intent::{Intent, intent};
use crate::infer::operations::routes::{Routes, noun};
use crate::infer::operations::update::widest;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{ID, MEMBERSHIP};
use crate::openapi::normalise::{Api, Method};
use crate::spec::Place;

type Undoes = for<'d> fn(&Routes<'_, 'd>, Op<'d>) -> Option<Op<'d>>;

const DETACH: &[Rule<Undoes>] = &[
    rule!(
        opposite_verb,
        "two operations have opposite verbs, such as attach and detach"
    ),
    rule!(
        opposite_kind,
        "one operation accepts opposite types, such as attach and detach"
    ),
    rule!(
        delete_of_same_path,
        "a DELETE on the same path undoes this operation, so the two form an attachment"
    ),
    rule!(
        delete_of_member,
        "a DELETE removes the member that this operation adds, so the two form an attachment"
    ),
];

type Shows = for<'d> fn(&Pair<'_, 'd>) -> Option<Op<'d>>;

const SHOWN: &[Rule<Shows>] = &[
    rule!(list_of_members, "this operation lists the members"),
    rule!(
        parent_shows_members,
        "the parent's read returns its members"
    ),
    rule!(
        list_of_memberships,
        "the items of this list identify the members"
    ),
    rule!(
        member_shows_parents,
        "the member's read returns what the member is attached to"
    ),
];

type Names = for<'d> fn(&Api<'d>, Op<'d>, Op<'d>, &Site) -> Option<Member>;

const MEMBER: &[Rule<Names>] = &[rule!(
    named_by_attach,
    "the attach request has the member at this location, and the read returns the member"
)];

struct Pair<'a, 'd> {
    routes: &'a Routes<'a, 'd>,
    site: &'a Site,
    member: &'a Member,
    /// The detach says which member it is about.
    is_particular: bool,
}

/// The attachment whose attach this is.
pub fn family<'d>(routes: &Routes<'_, 'd>, attach: Op<'d>) -> Option<Found<'d>> {
    let inference = routes.inference;
    let is_sendable = |write: Op| write.request.iter().all(|body| body.encoding.is_some());
    let is_write = matches!(attach.method, Method::Post | Method::Put);
    if !is_write || !routes.is_free(attach) || !is_sendable(attach) {
        return None;
    }
    let site = Site::of(attach)?;
    // The rules for the detach speak only for what is an attachment in all other ways too.
    let found = inference.first(DETACH, |rule| {
        let detach = rule(routes, attach)
            .filter(|operation| routes.is_free(operation) && is_sendable(operation))?;
        let member = member::find(inference.api, attach, detach, &site)?;
        let pair = Pair {
            routes,
            site: &site,
            is_particular: member.is_named_in(attach, detach),
            member: &member,
        };
        let read = inference.first(SHOWN, |rule| rule(&pair))?;
        (!replaces_all(attach, &member)).then_some((detach, read))
    })?;
    let (detach, read) = found.value;
    let writes = [Method::Patch, Method::Put].map(|method| {
        let write = routes.on(&detach.route.key(), method)?;
        (detach.route.own_parameter().is_some() && write.request.is_some()).then_some(write)
    });
    Some(Found {
        create: Some(found.with(attach)),
        read: Some(read),
        update: widest(inference.api, writes).map(|update| found.with(update)),
        delete: Some(found.with(detach)),
        search: true,
        is_attachment: true,
        is_held: !routes.is_list(read.value),
        ..Found::default()
    })
}

/// The attachment that a searched family is, if its create only names something that exists.
pub fn in_place_of<'d>(routes: &Routes<'_, 'd>, found: &Found<'d>) -> Option<Found<'d>> {
    let plain = found.family();
    let create = plain.create.filter(|_| plain.search)?;
    let is_link = match create.route.own_parameter() {
        Some(_) => create.request.is_none() || is_read_elsewhere(routes, create),
        None => only_links(routes, &plain).is_some(),
    };
    let attachment = is_link.then(|| family(routes, create))??;
    let is_same = |found: &Found<'d>| {
        plain
            .read
            .is_none_or(|read| found.family().read == Some(read))
    };
    Some(attachment).filter(is_same)
}

/// `PUT /teams/{id}/users/{user}`, beside `GET /users/{user}`.
fn is_read_elsewhere<'d>(routes: &Routes<'_, 'd>, link: Op<'d>) -> bool {
    routes.all().any(|get| {
        get.method == Method::Get
            && get.route.own_parameter().is_some()
            && get.route.parameter_count() < link.route.parameter_count()
            && noun(get) == noun(link)
    })
}

/// A POST that names something in words that the list does not repeat: `{pool}` or
/// `{pool_ids: [..]}`, where rows have `pool_id`. Or one that takes only `{id}`, and gives nothing.
fn only_links<'d>(routes: &Routes<'_, 'd>, family: &Family<'d>) -> Option<()> {
    let inference = routes.inference;
    let (api, create, delete) = (inference.api, family.create?, family.delete?);
    let site = Site::of(create)?;
    let member = member::find(api, create, delete, &site)?;
    let shown = showing::find(inference, family.read?, &site, &member.name)?;
    let way: Vec<_> = member.attach.at.iter().cloned().map(String::from).collect();
    let is_repeated = shown.at.contains(&way) || way.len() > 1 && !way.contains(&"0".into());
    let is_reference = member.attach.at.last() == Some(&Step::Element)
        || ID.ends(&member.name)
        || member.name == noun(delete) && is_read_elsewhere(routes, delete)
        || shown
            .at
            .concat()
            .iter()
            .any(|name| stem(&snake(name)) == member.name);
    let is_bare_id = matches!(&way[..], [only] if ID.is(only))
        && Body::request(api, create)?.names(api).len() == 1
        && create.response.is_none();
    (is_reference && !is_repeated || is_bare_id).then_some(())
}

/// The member of an attachment with these operations, and where its read shows it.
pub fn describe<'d>(
    inference: &Inference<'d>,
    [attach, read, detach]: [Op<'d>; 3],
) -> Option<Proposal<(Member, Showing<'d>)>> {
    let site = Site::of(attach)?;
    inference.first(MEMBER, |rule| {
        let member = rule(inference.api, attach, detach, &site)?;
        let shown = showing::find(inference, read, &site, &member.name)?;
        Some((member, shown))
    })
}

/// `{disk_id}`, `{disk_ids: [..]}`, `{disk: {id}}`, or the last parameter of the path.
fn named_by_attach<'d>(
    api: &Api<'d>,
    attach: Op<'d>,
    detach: Op<'d>,
    site: &Site,
) -> Option<Member> {
    member::find(api, attach, detach, site)
}

/// A write of a list sets the whole of it, unless it is a POST or says that it adds.
fn replaces_all(attach: Op, member: &Member) -> bool {
    let adds = site::opposites(attach.route.last_literal()).is_some()
        || !member.attach.fixed.is_empty()
        || match intent(attach) {
            Intent::Creates => true,
            Intent::Unstated => attach.method == Method::Post,
            Intent::OnlyChanges => false,
        };
    member.attach.at.contains(&Step::Element) && !adds
}

/// `POST /hosts/{id}/disks/attach` and `.../detach`; or `{id}:add-source` and `{id}:remove-source`.
fn opposite_verb<'d>(routes: &Routes<'_, 'd>, attach: Op<'d>) -> Option<Op<'d>> {
    let (_, undoing) = site::opposites(attach.route.0.last()?.literal()?)?;
    let place = attach.route.parent_key();
    routes.below(&place).find(|other| {
        other.method != Method::Get
            && other.route.own_parameter().is_none()
            && other.route.parent_key() == place
            && undoing.contains(&snake(other.route.last_literal()))
    })
}

/// `POST /disks/{id}/actions`, whose `type` is `attach` or `detach`.
fn opposite_kind<'d>(routes: &Routes<'_, 'd>, attach: Op<'d>) -> Option<Op<'d>> {
    site::kinds(routes.inference.api, attach).map(|_| attach)
}

/// POST and DELETE of ids on `/pools/{id}/hosts`; or PUT and DELETE on `/teams/{id}/users/{user}`.
fn delete_of_same_path<'d>(routes: &Routes<'_, 'd>, attach: Op<'d>) -> Option<Op<'d>> {
    let delete = routes.on(&attach.route.key(), Method::Delete)?;
    let is_link = attach.route.own_parameter().is_some();
    (!is_link || intent(attach) != Intent::OnlyChanges).then_some(delete)
}

/// `POST /teams/{id}/users` and `DELETE /teams/{id}/users/{user}`.
fn delete_of_member<'d>(routes: &Routes<'_, 'd>, attach: Op<'d>) -> Option<Op<'d>> {
    let members = format!("{}/{{}}", attach.route.key());
    let delete = routes.on(&members, Method::Delete)?;
    (attach.method == Method::Post && attach.route.own_parameter().is_none()).then_some(delete)
}

impl<'d> Pair<'_, 'd> {
    /// A detach that names no member would take out others too, if there can be others.
    fn shows(&self, read: Op<'d>) -> bool {
        let shown = showing::find(self.routes.inference, read, self.site, &self.member.name);
        shown.is_some_and(|showing| {
            self.is_particular || !showing.rows.is_array() && !showing.shows_parent
        })
    }

    fn list(&self, key: &str) -> Option<Op<'d>> {
        let get = self.routes.on(key, Method::Get)?;
        (self.routes.is_free(get) && self.routes.is_list(get) && self.shows(get)).then_some(get)
    }
}

/// `GET /hosts/{id}/disks`.
fn list_of_members<'d>(pair: &Pair<'_, 'd>) -> Option<Op<'d>> {
    let named = format!("{}/{}", pair.site.parent, plural(stem(&pair.member.name)));
    let by_name = || pair.list(&named).filter(|_| pair.site.part.is_none());
    pair.list(&pair.site.collection).or_else(by_name)
}

/// `GET /hosts/{id}`, which gives `{disk_ids}`.
fn parent_shows_members<'d>(pair: &Pair<'_, 'd>) -> Option<Op<'d>> {
    let get = pair.routes.on(&pair.site.parent, Method::Get)?;
    if pair.site.part.is_some() || pair.routes.is_list(get) || !pair.shows(get) {
        return None;
    }
    // `leases: [{disk_id}]` may leave some members out, where a disk's `hosts` would not.
    let shown = showing::find(pair.routes.inference, get, pair.site, &pair.member.name)?;
    let name = shown.rows.envelope.last()?.as_str();
    let is_about_them = member::is_named(name, stem(&pair.member.name))
        || MEMBERSHIP.iter().any(|noun| member::is_named(name, noun));
    (is_about_them || member_shows_parents(pair).is_none()).then_some(get)
}

/// `GET /teams/{id}/members`, which gives `[{user: {id}, role}]`.
fn list_of_memberships<'d>(pair: &Pair<'_, 'd>) -> Option<Op<'d>> {
    let key = |noun| format!("{}/{}", pair.site.parent, plural(noun));
    let mut nouns = MEMBERSHIP.iter().filter(|_| pair.site.part.is_none());
    nouns.find_map(|noun| pair.list(&key(noun)))
}

/// `GET /disks/{id}`, which gives `{hosts: [{id}]}`.
fn member_shows_parents<'d>(pair: &Pair<'_, 'd>) -> Option<Op<'d>> {
    pair.routes.all().find(|get| {
        get.method == Method::Get
            && get.route.own_parameter().is_some()
            && pair.site.part.is_none()
            && get.route.parameter_count() == 1
            && (get.parameters.iter())
                .all(|parameter| !parameter.required || parameter.place != Place::Query)
            && noun(get) == stem(&pair.member.name)
            && get.route.key() != pair.site.parent
            && pair.shows(get)
    })
}
