//! The writes below an object's path, each as the words that name it and the values that it takes.

use std::rc::Rc;

use serde_json::Value as Json;

use super::Change;
use crate::base::names::{snake, words};
use crate::infer::body::Body;
use crate::infer::family::{Family, Op};
use crate::infer::prose::{mentions, sentences_of, tells_of_erasing};
use crate::infer::vocabulary::{
    ACTION_KIND, ACTION_PATH, ARGUMENTS, NO_MERE_CHANGE, THE_VALUE, WIPES,
};
use crate::openapi::normalise::{Api, Form, Method, Parameter, Schema, Segment};
use crate::spec::{Names, Place};

/// How many wrappers may lie around a body's values, as in `data.attributes`.
const DEEPEST: usize = 2;

/// An operation, or one kind of action of an operation that takes several.
#[derive(Clone)]
pub struct Offer<'d> {
    pub operation: Op<'d>,
    /// In the singular: `["change", "type"]`.
    pub words: Names,
    pub body: Option<Rc<Schema<'d>>>,
    pub slots: Vec<Slot<'d>>,
    /// What says which kind of action this is.
    pub tag: Option<(Names, Json)>,
    /// The GET on the same path.
    pub read: Option<Op<'d>>,
    /// Its path has members, to which a write may add one.
    pub is_collection: bool,
}

/// A property of a body, or a query parameter of a write that has no body.
#[derive(Clone)]
pub struct Slot<'d> {
    pub at: Names,
    /// In snake_case.
    pub name: String,
    pub schema: Rc<Schema<'d>>,
    pub is_required: bool,
    /// Other kinds of action have it too, so it need not be what this one changes.
    pub is_shared: bool,
}

impl<'d> Offer<'d> {
    /// The call, before it is given any field.
    pub fn change(&self) -> Change<'d> {
        Change {
            write: self.operation,
            carries: Vec::new(),
            sends: Vec::new(),
            constants: Vec::from_iter(self.tag.clone()),
            sets: None,
            required_first: false,
            elements: None,
            partial: true,
            read: None,
        }
    }

    /// The one value that the call is about: its whole body, its only property, or the property
    /// that is called `value` beside others such as `comment`.
    pub fn value(&self) -> Option<Slot<'d>> {
        let body = self.body.as_ref();
        let slot = match &self.slots[..] {
            [] => Slot {
                at: Vec::new(),
                name: String::new(),
                schema: body.filter(|body| !matches!(body.form, Form::Any))?.clone(),
                is_required: true,
                is_shared: false,
            },
            [only] => only.clone(),
            all => all.iter().find(|slot| THE_VALUE.is(&slot.name))?.clone(),
        };
        Some(slot).filter(|slot| !slot.is_shared)
    }

    /// Whether it may discard what the object holds, or make another. A replacement does no worse,
    /// and shows in the plan.
    pub fn wipes(&self) -> bool {
        let verb = self.operation.summary.split_whitespace().next();
        let words = self.words.iter().map(String::as_str);
        // One description may speak of several kinds of action.
        let is_about_it =
            |sentence: &str| self.tag.is_none() || mentions(sentence, &self.words.join("_"));
        let mut described = sentences_of(self.operation).filter(|text| is_about_it(text));
        (words.chain(verb.filter(|_| self.tag.is_none())))
            .any(|word| WIPES.is(word) || NO_MERE_CHANGE.is(word))
            || described.any(tells_of_erasing)
    }
}

/// Those that are not deprecated come first.
pub fn below<'d>(api: &'d Api<'d>, family: &Family<'d>) -> Vec<Offer<'d>> {
    let Some(item) = family.item().filter(|_| !family.is_singleton()) else {
        return Vec::new();
    };
    let own = &item.route.0;
    let mut below = api.at_and_below(&item.route);
    below.retain(|operation| operation.route.0.len() > own.len());
    let mut offers = Vec::new();
    for &operation in &below {
        let tail = operation.route.0[own.len()..].iter().map(Segment::literal);
        let tail: Option<Vec<_>> = tail.collect();
        let Some(tail) = tail.filter(|tail| tail.len() <= 2 && can_call(operation, family, item))
        else {
            continue;
        };
        let key = operation.route.key();
        let on = |method: Method| {
            let mut others = below.iter().copied();
            others.find(|other| other.method == method && other.route.key() == key)
        };
        let has_members = (below.iter())
            .any(|other| other.route.own_parameter().is_some() && other.route.parent_key() == key);
        let named = tail.iter().filter(|segment| !ACTION_PATH.is(segment));
        let body = Body::request(api, operation).map(|body| body.schema);
        let offer = Offer {
            operation,
            words: named.flat_map(|segment| words(segment)).collect(),
            slots: match &body {
                Some(body) => slots(api, body, &[]),
                None => query_slots(api, operation, item),
            },
            body,
            tag: None,
            read: on(Method::Get).filter(|read| can_call(read, family, item)),
            is_collection: has_members || on(Method::Delete).is_some(),
        };
        let is_write = matches!(
            operation.method,
            Method::Post | Method::Put | Method::Patch | Method::Delete
        );
        if is_write && offer.words.is_empty() {
            offers.extend(actions(api, offer));
        } else if is_write {
            offers.push(offer);
        }
    }
    offers.sort_by_key(|offer| offer.operation.deprecated);
    offers
}

/// Whether the resource has all that the call needs, and has no other use for it.
fn can_call<'d>(operation: Op<'d>, family: &Family<'d>, item: Op<'d>) -> bool {
    let can_fill = |parameter: &Parameter| {
        parameter.place == Place::Path
            || is_shared_with(item, parameter)
            || stands_for_body(operation, parameter)
    };
    let mut parameters = operation.parameters.iter();
    parameters.all(|parameter| !parameter.required || can_fill(parameter))
        && (operation.request.as_ref()).is_none_or(|content| content.encoding.is_some())
        && family.operations().all(|other| other != operation)
}

fn is_shared_with(item: Op, parameter: &Parameter) -> bool {
    let mut parameters = item.parameters.iter();
    parameters.any(|other| other.name == parameter.name)
}

fn stands_for_body(operation: Op, parameter: &Parameter) -> bool {
    parameter.place == Place::Query
        && operation.method != Method::Get
        && operation.request.is_none()
}

/// The values that a write with no body takes in its query.
fn query_slots<'d>(api: &Api<'d>, write: Op<'d>, item: Op<'d>) -> Vec<Slot<'d>> {
    let parameters = write
        .parameters
        .iter()
        .filter(|parameter| stands_for_body(write, parameter) && !is_shared_with(item, parameter));
    let slot = |parameter: &Parameter<'d>| Slot {
        at: vec![format!("?{}", parameter.name)],
        name: snake(parameter.name),
        schema: api.schema(&parameter.schema),
        is_required: parameter.required,
        is_shared: false,
    };
    parameters.map(slot).collect()
}

/// The writable properties of an object, and those inside any wrapper among them.
pub fn slots<'d>(api: &Api<'d>, object: &Schema<'d>, at: &[String]) -> Vec<Slot<'d>> {
    let mut found = Vec::new();
    for (name, handle) in api.all_properties(object).iter() {
        let (schema, at) = (api.schema(handle), [at, &[(*name).to_owned()]].concat());
        if ARGUMENTS.is(name) && schema.object().is_some() && at.len() <= DEEPEST {
            found.extend(slots(api, &schema, &at));
        } else if !schema.read_only {
            found.push(Slot {
                at,
                name: snake(name),
                schema,
                is_required: object
                    .object()
                    .is_some_and(|object| object.required.contains(*name)),
                is_shared: false,
            });
        }
    }
    found
}

/// One offer for each kind of action that `POST .../actions` takes.
fn actions<'d>(api: &Api<'d>, whole: Offer<'d>) -> Vec<Offer<'d>> {
    let Some(object) = whole.body.as_ref().and_then(|body| body.object()) else {
        return Vec::new();
    };
    let kind = |name: &str, slots, tag| Offer {
        words: words(name),
        slots,
        tag,
        body: None,
        read: None,
        is_collection: false,
        ..whole.clone()
    };
    let tagged = object
        .variants
        .iter()
        .find_map(|variant| variant.tag.as_ref());
    let is_kind = |slot: &&Slot| match tagged {
        Some((property, _)) => slot.at == [property.clone()],
        None => ACTION_KIND.is(&slot.name) && !slot.schema.choices.is_empty(),
    };
    let Some(property) = whole.slots.iter().find(is_kind) else {
        // `{resize: {size}}`: each property is a kind of action.
        let kinds = whole
            .slots
            .iter()
            .filter(|slot| slot.schema.object().is_some());
        let each = |slot: &Slot<'d>| kind(&slot.name, slots(api, &slot.schema, &slot.at), None);
        return kinds.map(each).collect();
    };

    let variants = object.variants.iter();
    let variants: Vec<_> = variants
        .map(|variant| (variant, slots(api, &api.schema(&variant.schema), &[])))
        .collect();
    let is_shared = |slot: &Slot| {
        (variants.iter()).all(|(_, slots)| slots.iter().any(|other| other.at == slot.at))
            || object.properties.contains_key(&*slot.at[0])
    };
    let shared = whole.slots.iter().filter(|slot| is_shared(slot));
    let shared: Vec<_> = (shared.filter(|slot| slot.at != property.at))
        .map(|slot| Slot {
            is_shared: true,
            is_required: slot.is_required
                || (variants.iter().flat_map(|(_, slots)| slots))
                    .any(|other| other.at == slot.at && other.is_required),
            ..slot.clone()
        })
        .collect();
    let tags = variants
        .iter()
        .filter_map(|(variant, _)| Some(&variant.tag.as_ref()?.1));
    let names = tags
        .chain(&property.schema.choices)
        .filter_map(Json::as_str);
    let names: indexmap::IndexSet<_> = names.collect();
    let each = |name: &str| {
        let variant = variants.iter().find(|(variant, _)| match &variant.tag {
            Some((_, tag)) => tag == name,
            None => words(&variant.name).ends_with(&words(name)),
        });
        let own = variant.into_iter().flat_map(|(_, slots)| slots);
        let slots = own.filter(|slot| !is_shared(slot)).chain(&shared);
        let tag = (property.at.clone(), name.into());
        kind(name, slots.cloned().collect(), Some(tag))
    };
    names.into_iter().map(each).collect()
}
