//! Every write that could change an object, with the values that it takes at any depth.

use super::subject::{Subject, words};
use crate::base::names::is_version;
use crate::infer::body::Body;
use crate::infer::family::{Family, Op};
use crate::infer::operations::intent::says;
use crate::infer::vocabulary::{
    ACTION_KIND, ACTION_PATH, ALTERS, ASSIGNS, CALLED_BY, CREATE_VERB, JOINING, LOCATION, MOVES,
    NEXT_STEP, NO_MERE_CHANGE, READ_VERB, RENAMES, RESIZES, SHIFTS, SIZE, UPGRADES,
    VERSION_OR_TIER, WIPES,
};
use crate::openapi::normalise::{Api, Form, Method, Object, Schema, Segment};
use crate::spec::{Names, Place, plain_text};

/// How many objects may lie around a value, as `data.attributes.spec` do.
const DEEPEST: usize = 3;
/// Bounds the walk of one body, whose unions may multiply.
const MOST_SLOTS: usize = 2000;

pub struct Write<'d> {
    pub operation: Op<'d>,
    /// What its path adds to the object's: `["change", "type"]`.
    pub words: Names,
    /// It makes, changes or removes other objects, which lie below this one.
    pub is_about_members: bool,
    pub slots: Vec<Slot>,
}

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

/// The writes on and below the object's path, and those elsewhere that are named for changing it.
/// Its create and its delete are not among them.
pub fn concerning<'d>(api: &'d Api<'d>, family: &Family<'d>, noun: &str) -> Vec<Write<'d>> {
    let Some(item) = family.item() else {
        return Vec::new();
    };
    let writes = api.operations.iter().filter(|operation| {
        use Method::{Delete, Patch, Post, Put};
        matches!(operation.method, Post | Put | Patch | Delete)
            && ![family.create, family.delete].contains(&Some(operation))
    });
    let mut found = Vec::new();
    for operation in writes {
        let (words, is_about_members) = match operation.route.below(&item.route) {
            Some(tail) => (tail_words(tail), is_about_members(api, operation, tail)),
            None if family.update == Some(operation) => (Names::new(), false),
            None if changes_from_elsewhere(operation, family, item, noun) => (Names::new(), false),
            None => continue,
        };
        if !words
            .iter()
            .any(|word| is_no_change(word) || READ_VERB.is(word))
        {
            found.push(Write {
                operation,
                slots: match is_about_members || operation.method == Method::Delete {
                    true => Vec::new(),
                    false => slots(api, operation, noun, &words),
                },
                words,
                is_about_members,
            });
        }
    }
    found.sort_by_key(|write| write.operation.deprecated);
    found
}

fn tail_words(tail: &[Segment]) -> Names {
    let literals = tail.iter().filter_map(Segment::literal);
    let named = literals.filter(|literal| !ACTION_PATH.is(literal));
    named.flat_map(words).collect()
}

/// A call that discards the object's contents, only pretends, or takes the object a step further
/// in its life. Such calls repeat the create's arguments, and are no way to edit them.
fn is_no_change(word: &str) -> bool {
    WIPES.is(word) || NO_MERE_CHANGE.is(word) || NEXT_STEP.is(word)
}

fn is_about_members<'d>(api: &Api<'d>, operation: Op<'d>, tail: &[Segment]) -> bool {
    if tail_words(tail).is_empty() {
        return false;
    }
    let is_in_collection = |length: usize| {
        let key = operation.route.key_of(length);
        let mut others = api.operations.iter().map(|other| &other.route);
        others.any(|route| {
            route.0.len() == length + 1
                && route.own_parameter().is_some()
                && route.last_literal() == operation.route.0[length - 1].literal().unwrap_or("")
                && route.parent_key() == key
        })
    };
    let length = operation.route.0.len();
    let mut named = (length - tail.len() + 1..=length).zip(tail);
    tail.iter().any(|segment| segment.literal().is_none())
        || named.any(|(length, segment)| {
            !segment.literal().is_some_and(|text| ACTION_PATH.is(text)) && is_in_collection(length)
        })
        || operation.method == Method::Post && says(operation, &CREATE_VERB)
}

/// `PATCH /pets`, `POST /pets/update`, `POST /UpdatePet`, or `PUT /v2/pets/{pet_id}`.
fn changes_from_elsewhere(operation: Op, family: &Family, item: Op, noun: &str) -> bool {
    let (route, is_update) = (
        &operation.route,
        matches!(operation.method, Method::Put | Method::Patch),
    );
    if route.own_parameter().is_some() {
        // Only the first segment, which is the API's version, may differ.
        let (this, that) = (&route.0[1..], item.route.0.get(1..).unwrap_or_default());
        let has_version = route.0[0].literal().is_some_and(is_version);
        return is_update && has_version && this.len() > 1 && this == that;
    }
    let Some(create) = family.create else {
        return false;
    };
    if !(create.route.0.len()..=create.route.0.len() + 1).contains(&route.0.len()) {
        return false;
    }
    let is_named = |needs_noun: bool| {
        let named = words(route.last_literal());
        named.iter().any(|word| is_changing(word))
            && (!needs_noun || named.last().is_some_and(|word| word == noun))
    };
    match route.below(&create.route) {
        Some([]) => is_update,
        Some(_) => is_named(false),
        None => route.parent_key() == create.route.parent_key() && is_named(true),
    }
}

pub fn is_changing(word: &str) -> bool {
    let verbs = [&ALTERS, &ASSIGNS, &MOVES, &RENAMES, &RESIZES, &UPGRADES];
    verbs.iter().any(|verbs| verbs.is(word))
}

fn slots<'d>(api: &Api<'d>, operation: Op<'d>, noun: &str, purpose: &[String]) -> Vec<Slot> {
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

impl Write<'_> {
    /// `PUT .../owner` for `owner_id`, `POST .../enable-tpm` for `tpm_enabled`, and
    /// `POST .../resize` for `size`.
    pub fn is_named_for(&self, subject: &Subject) -> bool {
        let last = subject.last_word();
        let is_verb_for = |verb: &str| {
            RENAMES.is(verb) && CALLED_BY.is(last) && subject.is_vague()
                || MOVES.is(verb) && LOCATION.is(last)
                || RESIZES.is(verb) && SIZE.is(last) && subject.is_one_word()
                || UPGRADES.is(verb) && VERSION_OR_TIER.is(last)
        };
        let mut nouns = self.words.iter().filter(|word| !is_changing(word));
        match &self.words[..] {
            [verb] if is_verb_for(verb) => true,
            // The `type` in `.../change_disk_type` is the disk's.
            _ if subject.is_vague() => {
                nouns.next().is_some_and(|noun| noun == last) && nouns.next().is_none()
            }
            words => subject.is_in(words),
        }
    }

    /// Whether its method or its name says that it changes what it is sent, and does no more.
    pub fn only_changes(&self) -> bool {
        self.words.iter().all(|word| is_changing(word))
            && (!self.words.is_empty() || self.operation.method != Method::Post)
    }

    /// Whether it does no more than set this value: `PUT .../owner`, `POST .../change_owner`, or
    /// `POST .../resize` for `size`. The `type` that `POST .../migrate` takes is the migration's.
    pub fn only_sets(&self, subject: &Subject) -> bool {
        let (verbs, nouns): (Names, Names) = self
            .words
            .iter()
            .cloned()
            .partition(|word| is_changing(word));
        let is_general = verbs.iter().all(|verb| ALTERS.is(verb));
        let is_about_it = match nouns.is_empty() {
            true => is_general || self.is_named_for(subject),
            false => Subject::of(&nouns.join("_"), "") == *subject,
        };
        is_about_it && (!verbs.is_empty() || self.operation.method != Method::Post)
    }

    /// Whether the slot at `at` is all that the call needs, besides the object's address.
    pub fn needs_only(&self, at: &[String], item: Op) -> bool {
        let is_needed = |slot: &Slot| {
            slot.is_required && !at.starts_with(&slot.at) && at.starts_with(slot.parents())
        };
        self.operation.route.below(&item.route).is_some()
            && !self.is_about_members
            && !self.slots.iter().any(is_needed)
    }
}

/// The call by which a member leaves this object, on the member's own path:
/// `DELETE /toys/{toy}/pets/{id}`, or a `PUT /toys/{toy}/detach` that takes a `pet`.
pub fn from_member<'d>(api: &'d Api<'d>, member: &Subject, noun: &str) -> Option<Op<'d>> {
    use Segment::{Literal, Parameter};
    let is_member = |text: &str| Subject::of(text, "") == *member;
    let is_object = |text: &str| Subject::of(text, "") == Subject::of(noun, "");
    let leaves = |verb: &str| {
        let mut opposites = JOINING.iter().flat_map(|pair| pair.opposites);
        opposites.any(|opposite| verb.eq_ignore_ascii_case(opposite))
    };
    let mut operations = api.operations.iter();
    operations.find(|other| match &other.route.0[..] {
        [
            ..,
            Literal(first),
            Parameter(_),
            Literal(second),
            Parameter(_),
        ] => other.method == Method::Delete && is_member(first) && is_object(second),
        [.., Literal(first), Parameter(_), Literal(verb)] => {
            leaves(verb)
                && is_member(first)
                && slots(api, other, "", &[])
                    .iter()
                    .any(|slot| is_object(&slot.at[0]))
        }
        _ => false,
    })
}
