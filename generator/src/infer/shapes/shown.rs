//! Arguments that the read shows deeper down than requests hold them.

use std::rc::Rc;

use indexmap::IndexMap;

use super::parts::{self, is_alike, is_own_part, property, spelling, writable};
use super::wrappers::Unwrapped;
use crate::base::names::{singular, snake};
use crate::base::words::{is_same_name, last_word};
use crate::infer::body::Body;
use crate::infer::family::Family;
use crate::infer::fields::build;
use crate::infer::fields::field::{self, Field};
use crate::infer::fields::sides::Sides;
use crate::infer::fields::spelling::{self as respelling, Sent};
use crate::infer::prose::mentions;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{ALWAYS_EMPTY, ID};
use crate::openapi::normalise::{Api, Schema};
use crate::spec::Names;

/// How many objects may lie around a value in the read.
const DEEPEST: usize = 2;

/// A read, and the arguments to find in it.
struct Reading<'a, 'd> {
    api: &'a Api<'d>,
    top: Body<'d>,
    /// The objects in the read that no request has, outermost first.
    parts: Vec<Part<'d>>,
    /// The arguments that the read lacks at its top.
    missing: Vec<&'d str>,
    arguments: &'a IndexMap<&'d str, Rc<Schema<'d>>>,
    /// What the resource is called, in snake_case.
    noun: String,
    /// The last parameter of the item's path.
    key: &'a str,
}

struct Part<'d> {
    body: Body<'d>,
    /// Its name says that it is about the resource itself, or it is a wrapper of some request.
    is_own: bool,
}

type Finds = for<'d> fn(&Reading<'_, 'd>, &'d str) -> Option<Body<'d>>;

const SHOWN: &[Rule<Finds>] = &[
    rule!(
        in_successor,
        "the document says that responses always leave the property empty, and names another in its place"
    ),
    rule!(
        in_copy_of_request,
        "the read response repeats the whole request inside this object"
    ),
    rule!(
        in_own_part,
        "the read response has the same name and type, in a nested object about the resource itself"
    ),
    rule!(
        named_for_place,
        "the name joins an object in the read response with one of that object's properties"
    ),
    rule!(
        without_noun,
        "the read response has the same name without the resource's noun"
    ),
];

/// Where the read shows each argument that it was searched for.
#[derive(Default)]
pub struct Shown<'d> {
    places: IndexMap<&'d str, Proposal<Names>>,
    /// The responses as they were.
    responses: Sides<'d>,
}

/// Gives the responses each such argument at their top.
pub fn find<'d>(
    inference: &Inference<'d>,
    bodies: &mut Unwrapped<'d>,
    family: &Family<'d>,
) -> Shown<'d> {
    let (api, noun) = (inference.api, family.noun());
    let Some(read) = bodies.sides.read.clone() else {
        return Shown::default();
    };
    let (mut arguments, mut missing) = (IndexMap::new(), Vec::new());
    let response = api.all_properties(&read);
    for request in [&bodies.sides.create, &bodies.sides.update]
        .into_iter()
        .flatten()
    {
        let properties = api.all_properties(request);
        for (wire, schema) in writable(api, request) {
            let sent = Sent {
                api,
                wire,
                request: &properties,
                response: &response,
            };
            let is_new = !schema.write_only && arguments.insert(wire, schema).is_none();
            if is_new
                && !response.contains_key(wire)
                && respelling::in_response(inference, &sent).is_none()
            {
                missing.push(wire);
            }
        }
    }
    let is_wrapper = |name: &str| bodies.wrappers().any(|wrapper| wrapper == name);
    let top = Body {
        envelope: Vec::new(),
        schema: read.clone(),
    };
    let is_own = |name: &str| is_own_part(name, noun) || is_wrapper(name);
    let is_output =
        |name: &str| is_wrapper(name) || arguments.keys().all(|other| !is_same_name(other, name));
    let parts = match missing.is_empty() {
        true => Vec::new(),
        false => parts_in(api, &top, &is_own, &is_output),
    };
    let reading = Reading {
        api,
        top,
        parts,
        missing,
        arguments: &arguments,
        noun: singular(&snake(noun)),
        key: (family.item().and_then(|item| item.route.own_parameter())).unwrap_or_default(),
    };
    let found = arguments.keys().filter_map(|name| {
        let place = inference.first(SHOWN, |rule| rule(&reading, name))?;
        Some((*name, place.map(|body| body.way())))
    });
    let shown = Shown {
        places: found.collect(),
        responses: Sides {
            read: Some(read.clone()),
            written: bodies.sides.written.clone(),
            ..Sides::default()
        },
    };
    for response in [&mut bodies.sides.read, &mut bodies.sides.written]
        .into_iter()
        .flatten()
    {
        shown.raise(api, response);
    }
    shown
}

/// The outputs that are objects, and then those inside any that is about the resource itself.
fn parts_in<'d>(
    api: &Api<'d>,
    outer: &Body<'d>,
    is_own: &dyn Fn(&str) -> bool,
    is_output: &dyn Fn(&str) -> bool,
) -> Vec<Part<'d>> {
    let children = outer.children(api).into_iter();
    let objects = children.filter(|(name, body)| body.is_object() && is_output(name));
    let near: Vec<_> = objects
        .map(|(name, body)| Part {
            body,
            is_own: is_own(name),
        })
        .collect();
    let open = near
        .iter()
        .filter(|part| part.is_own && part.body.envelope.len() < DEEPEST);
    let far: Vec<_> = open
        .flat_map(|part| parts_in(api, &part.body, is_own, is_output))
        .collect();
    near.into_iter().chain(far).collect()
}

impl<'d> Shown<'d> {
    fn raise(&self, api: &Api<'d>, response: &mut Rc<Schema<'d>>) {
        let whole = response.clone();
        for (name, way) in &self.places {
            let Some((last, around)) = way.value.split_last() else {
                continue;
            };
            let mut around = around.iter();
            let holder = around.try_fold(whole.clone(), |outer, step| property(api, &outer, step));
            let handle = holder.and_then(|it| it.object()?.properties.get(&**last).cloned());
            if let Some(handle) = handle {
                parts::edit(response, |object| {
                    Rc::make_mut(&mut object.properties).insert(name, handle);
                });
            }
        }
    }

    /// Tells each argument its place, and takes it out of the output that held it.
    pub fn apply(&self, inference: &Inference<'d>, fields: &mut Vec<Field<'d>>) {
        for (name, way) in &self.places {
            let is_argument = |field: &Field| field.wire == *name && field.is_input();
            let Some(index) = fields.iter().position(is_argument) else {
                continue;
            };
            fields[index].read_as = Some(way.clone());
            let hidden = self.hidden_id(inference, name);
            if let Some(id) = hidden {
                let word = snake(&way.value.join("_"));
                fields[index].name = field::free_name(fields, &word);
                fields[index].word = word;
                fields.push(id);
            }
            // An output at the top has a name of its own, by which a path may know it.
            if way.value.len() > 1 {
                remove_output(fields, &way.value);
            }
        }
    }

    /// The object's own id, if an argument of that name turned out to be another object's.
    fn hidden_id(&self, inference: &Inference<'d>, name: &str) -> Option<Field<'d>> {
        let mut sides = Some(self.responses.clone()).filter(|_| ID.is(name))?;
        for response in [&mut sides.read, &mut sides.written].into_iter().flatten() {
            parts::edit(response, |object| {
                Rc::make_mut(&mut object.properties).retain(|other, _| *other == name);
            });
        }
        build::of_object(inference, "", &sides).fields.pop()
    }
}

/// Also removes the objects that this leaves empty.
fn remove_output(fields: &mut Vec<Field>, way: &[String]) {
    let Some((name, inside)) = way.split_first() else {
        return;
    };
    fields.retain_mut(|field| {
        if field.wire != *name || field.is_input() {
            return true;
        }
        remove_output(&mut field.children, inside);
        let is_emptied = field.r#type.is_object() && field.children.is_empty();
        !inside.is_empty() && !is_emptied
    });
}

impl<'d> Reading<'_, 'd> {
    /// The property `name` of an object, if it could hold this argument.
    fn value(&self, holder: &Body<'d>, name: &str, argument: &str) -> Option<Body<'d>> {
        let found = holder.property(self.api, spelling(&holder.schema, name)?)?;
        is_alike(self.api, self.arguments.get(argument)?, &found.schema).then_some(found)
    }
}

/// `limit`, described as "Always null. Use `quota`.", beside `quota: {id, limit}`.
fn in_successor<'d>(reading: &Reading<'_, 'd>, argument: &'d str) -> Option<Body<'d>> {
    let Reading { api, top, .. } = reading;
    let text = api
        .schema(top.schema.object()?.properties.get(argument)?)
        .description;
    if text.is_empty() || !ALWAYS_EMPTY.iter().any(|phrase| mentions(text, phrase)) {
        return None;
    }

    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let name = words.find(|word| {
        !reading.arguments.contains_key(word) && top.child_names().any(|name| name == *word)
    })?;
    let successor = top.property(api, name)?;
    (reading.value(top, name, argument))
        .or_else(|| reading.value(&successor, argument, argument))
        .or_else(|| reading.value(&successor, last_word(&snake(argument)), argument))
}

/// `{id, entity: {id, type, url}}`, where the request is `{id, type}`. That `id` is the entity's.
fn in_copy_of_request<'d>(reading: &Reading<'_, 'd>, argument: &'d str) -> Option<Body<'d>> {
    let names = || reading.arguments.keys();
    let is_unshown = |name: &&str| reading.missing.contains(name) || ID.is(name);
    if names().len() < 2 || !names().all(is_unshown) {
        return None;
    }
    let has_all = |part: &&Part<'d>| names().all(|it| reading.value(&part.body, it, it).is_some());
    let mut copies = reading.parts.iter().filter(has_all);
    let only = copies.next().filter(|_| copies.next().is_none())?;
    reading.value(&only.body, argument, argument)
}

/// `{id, config: {size}}`, where the request is `{size}`; but not `{id, owner: {size}}`.
fn in_own_part<'d>(reading: &Reading<'_, 'd>, argument: &'d str) -> Option<Body<'d>> {
    let is_missing = reading.missing.contains(&argument);
    let mut own_parts = reading
        .parts
        .iter()
        .filter(|part| part.is_own && is_missing);
    own_parts.find_map(|part| reading.value(&part.body, argument, argument))
}

/// `{owner: {email}}`, where the request is `{owner_email}`.
fn named_for_place<'d>(reading: &Reading<'_, 'd>, argument: &'d str) -> Option<Body<'d>> {
    let is_missing = reading.missing.contains(&argument);
    let mut parts = reading.parts.iter().filter(|_| is_missing);
    parts.find_map(|part| {
        let front = format!("{}_", snake(part.body.envelope.last()?.as_str()));
        reading.value(&part.body, snake(argument).strip_prefix(&front)?, argument)
    })
}

/// `name`, where requests take `pet_name`; or where they take `pet`, and the item is `/pets/{pet}`.
fn without_noun<'d>(reading: &Reading<'_, 'd>, argument: &'d str) -> Option<Body<'d>> {
    let word = snake(argument);
    let name = match word.strip_prefix(&reading.noun)? {
        "" if is_same_name(argument, reading.key) => "name",
        rest => rest.strip_prefix('_')?,
    };
    // A `pet_id` that users give may be their own reference, beside the server's `id`.
    let is_taken = ID.is(name)
        || reading
            .arguments
            .keys()
            .any(|other| is_same_name(other, name));
    if is_taken || !reading.missing.contains(&argument) {
        return None;
    }
    let own_parts = reading.parts.iter().filter(|part| part.is_own);
    let mut holders = [&reading.top]
        .into_iter()
        .chain(own_parts.map(|part| &part.body));
    holders.find_map(|holder| reading.value(holder, name, argument))
}
