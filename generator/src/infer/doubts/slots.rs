//! The values that a write takes, at any depth of its body or in its query.

use super::subject::Subject;
use crate::base::names::words;
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::vocabulary::{
    ACTION_KIND, ALTERS, ASSIGNS, JOINING, LOCATION, MOVES, NEXT_STEP, NO_MERE_CHANGE, RENAMES,
    RESIZES, SHIFTS, UPGRADES, WIPES,
};
use crate::openapi::normalise::{Api, Form, Object, Schema};
use crate::spec::{Names, Place, plain_text};

/// How many objects may lie around a value, as `data.attributes.spec` do.
const DEEPEST: usize = 3;
/// Bounds the walk of one body, whose unions may multiply.
const MOST_SLOTS: usize = 2000;

/// A property of a write's body, or one of its query parameters.
pub struct Slot {
    /// Its name, after those of the objects around it.
    pub at: Names,
    pub subject: Subject,
    pub is_required: bool,
    pub is_list: bool,
    pub is_object: bool,
    /// A call's `carries` can fill it: it is in the body, and in no list or variant.
    pub is_plain: bool,
}

impl Slot {
    pub fn name(&self) -> &str {
        self.at.last().map_or("", String::as_str)
    }

    pub fn parents(&self) -> &[String] {
        &self.at[..self.at.len() - 1]
    }
}

/// A call that discards the object's contents, only pretends, or takes the object a step further
/// in its life. Such calls repeat the create's arguments, and are no way to edit them.
pub fn is_no_change(word: &str) -> bool {
    WIPES.is(word) || NO_MERE_CHANGE.is(word) || NEXT_STEP.is(word)
}

pub fn is_changing(word: &str) -> bool {
    let verbs = [&ALTERS, &ASSIGNS, &MOVES, &RENAMES, &RESIZES, &UPGRADES];
    verbs.iter().any(|verbs| verbs.is(word))
}

/// `noun` is the object's, and `purpose` has the words that name the call.
pub fn slots<'d>(api: &Api<'d>, operation: Op<'d>, noun: &str, purpose: &[String]) -> Vec<Slot> {
    let mut walk = Walk {
        api,
        noun,
        purpose: purpose.to_vec(),
        found: Vec::new(),
    };
    for parameter in &operation.parameters {
        if parameter.place == Place::Query {
            let (at, schema) = (
                vec![parameter.name.to_owned()],
                api.schema(&parameter.schema),
            );
            walk.add(at, &schema, parameter.required, false);
        }
    }
    if let Some(body) = Body::request(api, operation) {
        walk.value(&body.schema, &[], true);
    }
    walk.found
}

struct Walk<'a, 'd> {
    api: &'a Api<'d>,
    noun: &'a str,
    /// The words that name the call, or the kind of action that is being walked.
    purpose: Names,
    found: Vec<Slot>,
}

impl<'d> Walk<'_, 'd> {
    fn add(&mut self, at: Names, schema: &Schema, is_required: bool, is_plain: bool) {
        self.found.push(Slot {
            subject: Subject::of(&at[at.len() - 1], self.noun),
            at,
            is_required,
            is_object: schema.object().is_some(),
            is_list: matches!(schema.form, Form::Array(_) | Form::Map(_)),
            is_plain,
        });
    }

    fn value(&mut self, schema: &Schema<'d>, at: &[String], is_plain: bool) {
        if at.len() > DEEPEST || self.found.len() > MOST_SLOTS {
            return;
        }
        if let Form::Array(items) = &schema.form {
            if let Some(object) = self.api.schema(items).object() {
                self.properties(object, at, false);
            }
            return;
        }
        let Some(object) = schema.object() else {
            return;
        };
        self.properties(object, at, is_plain);
        for variant in &object.variants {
            let tag = variant.tag.as_ref().map(|(_, value)| plain_text(value));
            let named = words(tag.as_ref().unwrap_or(&variant.name));
            if let Some(object) = self.api.schema(&variant.schema).object()
                && !named.iter().any(|word| is_no_change(word))
            {
                let whole = std::mem::replace(&mut self.purpose, named);
                self.properties(object, at, false);
                self.purpose = whole;
            }
        }
    }

    /// Whether an optional property only adjusts a call that is for something else, as the `tags`
    /// of an `attach` that needs a server do, or the `ssh_keys` of `enable_rescue`.
    fn is_option(&self, name: &str, object: &Object) -> bool {
        let subject = Subject::of(name, self.noun);
        if object.required.contains(name) || subject.is_in(&self.purpose) {
            return false;
        }
        let has_verb = |fits: &dyn Fn(&str) -> bool| self.purpose.iter().any(|word| fits(word));
        let joins = |word: &str| {
            let mut pairs = JOINING.iter();
            pairs.any(|pair| pair.verb == word || pair.opposites.contains(&word))
        };
        let needs_another = object.required.iter().any(|other| !ACTION_KIND.is(other));
        has_verb(&|word| SHIFTS.is(word) && !is_changing(word)) && self.purpose.len() > 1
            || has_verb(&joins) && needs_another
            || has_verb(&|word| RESIZES.is(word)) && LOCATION.is(subject.last_word())
    }

    fn properties(&mut self, object: &Object<'d>, at: &[String], is_plain: bool) {
        for (name, handle) in object.properties.iter() {
            let schema = self.api.schema(handle);
            // A property with one possible value only says what the call is.
            let is_fixed = schema.read_only || schema.choices.len() == 1;
            if is_fixed || is_no_change(name) || self.is_option(name, object) {
                continue;
            }
            let at = [at, &[(*name).to_owned()]].concat();
            self.add(
                at.clone(),
                &schema,
                object.required.contains(*name),
                is_plain,
            );
            self.value(&schema, &at, is_plain);
        }
    }
}
