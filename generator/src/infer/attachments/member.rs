//! Where an attach and a detach name the member.

use std::rc::Rc;

use serde_json::Value as Json;

use super::site::{Site, kinds};
use crate::base::names::{self, singular, snake};
use crate::base::words::last_word;
use crate::infer::body::{Body, Envelope, Step};
use crate::infer::family::{Op, required_count};
use crate::infer::parameters::fill::{in_path, name_of};
use crate::infer::vocabulary::{ARGUMENTS, ID, LOCATION, NAME, SORT_OF_OBJECT};
use crate::openapi::normalise::{Api, Form, Method, Schema};

/// A property, and the value that it has in every body of one kind.
pub type Fixed = (String, Json);

#[derive(Clone)]
pub struct Member {
    /// The name of its argument.
    pub name: String,
    pub attach: Sent,
    pub detach: Sent,
}

/// What one call's body holds.
#[derive(Clone, Default)]
pub struct Sent {
    /// The member's path in the body; empty if the body does not have it.
    pub at: Envelope,
    pub fixed: Vec<Fixed>,
}

/// A place in a body where an object may be named.
struct Slot {
    name: String,
    at: Envelope,
    is_required: bool,
}

/// `disk` for `disk_id` and `disk_name`.
pub fn stem(name: &str) -> &str {
    let parts = name.rsplit_once('_');
    let parts = parts.filter(|(_, last)| ID.is(last) || NAME.is(last));
    parts.map_or(name, |(stem, _)| stem)
}

/// Whether a name is a noun's, alone or after other words.
pub fn is_named(name: &str, noun: &str) -> bool {
    let name = singular(&snake(name));
    let ends = |name: &str| name == noun || name.ends_with(&format!("_{noun}"));
    ends(&name) || ends(stem(&name))
}

pub fn find<'d>(api: &Api<'d>, attach: Op<'d>, detach: Op<'d>, site: &Site) -> Option<Member> {
    let (mut sent, mut unsent) = (Sent::default(), Sent::default());
    if attach == detach {
        let kinds = kinds(api, attach)?;
        sent.fixed = vec![(kinds.property.clone(), kinds.attach.into())];
        unsent.fixed = vec![(kinds.property, kinds.detach.into())];
    }
    let noun = site.noun.as_deref().unwrap_or_default();
    let name = match attach.route.own_parameter().map(names::attribute) {
        Some(name) if ID.is(&name) || NAME.is(&name) => format!("{noun}_{name}"),
        Some(name) => name,
        None => {
            let undone = slots(api, detach, &unsent.fixed, noun);
            let slot = choose(slots(api, attach, &sent.fixed, noun), &undone, detach, noun)?;
            let same = undone.into_iter().find(|other| other.name == slot.name);
            (sent.at, unsent.at) = (slot.at, same.map(|slot| slot.at).unwrap_or_default());
            slot.name
        }
    };
    let mut parents =
        in_path(attach).filter(|parameter| Some(parameter.name) != attach.route.own_parameter());
    let name = match parents.any(|parent| name_of(attach, parent) == name) {
        true => format!("member_{name}"),
        false => name,
    };
    Some(Member {
        name: names::attribute(&name),
        attach: sent,
        detach: unsent,
    })
}

impl Member {
    /// Whether the detach says which member it is about. If not, there must be room for only one.
    pub fn is_named_in(&self, attach: Op, detach: Op) -> bool {
        let takes_more =
            attach.method == Method::Post && required_count(detach) > required_count(attach);
        !self.detach.at.is_empty() || detach.route.own_parameter().is_some() || takes_more
    }
}

fn choose(mut slots: Vec<Slot>, undone: &[Slot], detach: Op, noun: &str) -> Option<Slot> {
    // `DELETE /teams/{id}/members/{user_id}` could as well delete what the POST has made, and it
    // surely does if that was given only a name.
    let parameter = detach.route.own_parameter().map(names::attribute);
    if parameter.as_ref().is_some_and(|text| ID.ends(text)) {
        slots.retain(|slot| !NAME.ends(&slot.name));
    }
    let is_for_noun = |slot: &Slot| {
        let is_parameter = |text: &String| stem(text) == stem(&slot.name) && !NAME.is(text);
        is_named(&slot.name, noun) || parameter.as_ref().is_some_and(is_parameter)
    };
    let is_undone = |slot: &Slot| undone.iter().any(|other| other.name == slot.name);
    let only = |fits: &dyn Fn(&Slot) -> bool| {
        let mut fitting = (0..slots.len()).filter(|at| fits(&slots[*at]));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    // Beside anything else, a `region` only says where to look.
    let may_be = |slot: &Slot| slots.len() == 1 || !LOCATION.is(&slot.name);
    let by_elimination = || {
        only(&|slot| may_be(slot) && is_undone(slot))
            .or_else(|| only(&|slot| may_be(slot) && slot.is_required))
            .or_else(|| only(&may_be))
    };
    let index = only(&is_for_noun).or_else(|| parameter.is_none().then(by_elimination)?)?;
    Some(slots.swap_remove(index))
}

fn slots<'d>(api: &Api<'d>, write: Op<'d>, fixed: &[Fixed], noun: &str) -> Vec<Slot> {
    let Some(body) = body(api, write, fixed) else {
        return Vec::new();
    };
    let children = match body.is_array() {
        true => vec![(noun, body.clone())],
        false => [body.children(api), body.referred_children(api)].concat(),
    };
    let is_alone = children.len() == 1;
    let slot = |(wire, child): (&'_ str, Body<'d>)| {
        let is_required = body.required().any(|text| text == wire);
        // `params: {disk_id}`.
        let (wire, child) = match &child.children(api)[..] {
            [(name, only)] if ARGUMENTS.is(wire) && !ID.is(name) => (*name, only.clone()),
            _ => (wire, child),
        };
        let (name, one) = match child.element(api) {
            Some(element) => (singular(&snake(wire)), element),
            None => (snake(wire), child),
        };
        let (name, key) = match one.property(api, "id") {
            Some(id) if is_reference(&one, is_alone) => (format!("{name}_id"), id),
            _ if ID.is(&name) && !noun.is_empty() => (format!("{noun}_{name}"), one),
            _ if one.schema.read_only => return None,
            _ => (name, one),
        };
        let is_key = as_key(api, &key.schema).is_some_and(|schema| schema.choices.is_empty())
            && !SORT_OF_OBJECT.is(last_word(&name));
        (is_key && !wire.is_empty()).then_some(Slot {
            name,
            at: key.envelope,
            is_required,
        })
    };
    children.into_iter().filter_map(slot).collect()
}

/// Text or a whole number; or that alternative, where an object may be sent instead.
fn as_key<'d>(api: &Api<'d>, schema: &Rc<Schema<'d>>) -> Option<Rc<Schema<'d>>> {
    let is_key = |schema: &Rc<Schema>| matches!(schema.form, Form::String | Form::Integer);
    match &schema.form {
        Form::Mixed(alternatives) => alternatives
            .iter()
            .map(|handle| api.schema(handle))
            .find(is_key),
        _ => Some(schema.clone()).filter(is_key),
    }
}

/// `{id}`; or `{id, type}`, if it is all that the body has, so that `type` can be an argument.
fn is_reference(object: &Body, is_alone: bool) -> bool {
    (object.required()).all(|name| ID.is(name) || is_alone && SORT_OF_OBJECT.is(name))
}

/// A call's body, or the variant of it that has the fixed values.
pub fn body<'d>(api: &Api<'d>, write: Op<'d>, fixed: &[Fixed]) -> Option<Body<'d>> {
    let whole = Body::request(api, write)?;
    let variants = whole
        .schema
        .object()
        .map_or(&[][..], |object| &object.variants);
    let mut variants = variants.iter().map(|variant| {
        let schema = api.schema(&variant.schema);
        let envelope = Vec::new();
        (variant.tag.as_ref(), Body { envelope, schema })
    });
    let variant = match fixed.is_empty() {
        // `{labels: [..]}`, where other spellings are allowed too.
        true => variants.find(|(tag, _)| tag.is_none()),
        false => variants.find(|(tag, _)| tag.is_some_and(|tag| fixed.contains(tag))),
    };
    let variant = variant.map(|(_, body)| body);
    Some(variant.unwrap_or(whole))
}

/// The object in a body whose properties are the attachment's other arguments.
pub struct Around<'d> {
    pub object: Body<'d>,
    /// The properties that are not: the member, and those that are fixed.
    pub spoken_for: Vec<String>,
}

impl Sent {
    pub fn around<'d>(&self, api: &Api<'d>, write: Op<'d>) -> Option<Around<'d>> {
        let whole = body(api, write, &self.fixed)?;
        let inner = self.at.split_last().and_then(|(_, way)| whole.at(api, way));
        let is_alone = whole.names(api).len() <= 1 && self.fixed.is_empty();
        let inner = inner.filter(|body| body.is_object() && is_alone && !body.envelope.is_empty());
        let object = inner.or(Some(whole).filter(Body::is_object))?;
        let member = self.at.get(object.envelope.len()).map(Step::as_str);
        // Of a reference, or of the member's whole schema, only what it requires says anything.
        let is_member =
            member.is_some_and(|text| ID.is(text)) && object.property(api, "name").is_some();
        let is_reference = is_member || !object.envelope.is_empty();
        let is_idle = |name: &&str| is_reference && object.required().all(|text| text != name);
        let idle = object.children(api).into_iter().map(|(name, _)| name);
        let fixed = self.fixed.iter().map(|(name, _)| name.as_str());
        let spoken_for = member.into_iter().chain(fixed).chain(idle.filter(is_idle));
        Some(Around {
            spoken_for: spoken_for.map(str::to_owned).collect(),
            object,
        })
    }

    /// The member's schema, if the call has it where this says.
    pub fn schema<'d>(&self, api: &Api<'d>, write: Op<'d>) -> Option<Rc<Schema<'d>>> {
        if self.at.is_empty() {
            write.route.own_parameter()?;
            return Some(api.schema(&in_path(write).next_back()?.schema));
        }
        let schema = body(api, write, &self.fixed)?.at(api, &self.at)?.schema;
        as_key(api, &schema).or(Some(schema))
    }
}
