//! Every write that could change an object.

use super::slots::{Slot, is_changing, is_no_change, slots};
use super::subject::Subject;
use crate::base::names::{is_version, words};
use crate::infer::family::{Family, Op};
use crate::infer::operations::intent::says;
use crate::infer::vocabulary::{
    ACTION_PATH, ALTERS, CALLED_BY, CREATE_VERB, JOINING, LOCATION, MOVES, READ_VERB, RENAMES,
    RESIZES, SIZE, UPGRADES, VERSION_OR_TIER,
};
use crate::openapi::normalise::{Api, Method, Operation, Route, Segment};
use crate::spec::Names;

pub struct Write<'d> {
    pub operation: Op<'d>,
    /// What its path adds to the object's: `["change", "type"]`.
    pub words: Names,
    /// It makes, changes or removes other objects, which lie below this one.
    pub is_about_members: bool,
    pub slots: Vec<Slot>,
}

/// The writes on and below the object's path, and those elsewhere that are named for changing it.
/// Its create and its delete are not among them.
pub fn concerning<'d>(api: &'d Api<'d>, family: &Family<'d>, noun: &str) -> Vec<Write<'d>> {
    let Some(item) = family.item() else {
        return Vec::new();
    };
    let mut candidates = api.passing(may_change_from_afar);
    for own in [item].into_iter().chain(family.create) {
        candidates.extend(api.at_and_below(&own.route));
    }
    candidates.extend(family.update);
    // Their addresses are in the document's order.
    candidates.sort_by_key(|operation| std::ptr::from_ref(*operation));
    candidates.dedup();
    let writes = candidates.into_iter().filter(|operation| {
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

fn is_about_members<'d>(api: &Api<'d>, operation: Op<'d>, tail: &[Segment]) -> bool {
    if tail_words(tail).is_empty() {
        return false;
    }
    let is_in_collection = |length: usize| {
        let collection = Route(operation.route.0[..length].to_vec());
        let below = api.at_and_below(&collection);
        let mut others = below.into_iter().map(|other| &other.route);
        others.any(|route| {
            route.0.len() == length + 1
                && route.own_parameter().is_some()
                && route.last_literal() == operation.route.0[length - 1].literal().unwrap_or("")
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

/// What [`changes_from_elsewhere`] asks of a write that is not on or below the create's path.
fn may_change_from_afar(operation: &Operation) -> bool {
    let route = &operation.route;
    match route.own_parameter() {
        Some(_) => {
            matches!(operation.method, Method::Put | Method::Patch)
                && route.0[0].literal().is_some_and(is_version)
        }
        None => (words(route.last_literal()).iter()).any(|word| is_changing(word)),
    }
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
