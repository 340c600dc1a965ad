//! Arguments that force replacement, although some write may change them.

use super::review::{Review, line};
use crate::base::names::{singular, words};
use crate::infer::doubts::slots::{Slot, is_changing};
use crate::infer::doubts::subject::Subject;
use crate::infer::doubts::writes::{self, Write};
use crate::infer::family::Op;
use crate::infer::prose::{sentences, sentences_of, tells_of_erasing};
use crate::infer::vocabulary::{
    ARGUMENTS, HOLDER, KIND_OF_OBJECT, NEW, RENAMES, SETTINGS, SHIFTS, WRAPPER,
};
use crate::openapi::normalise::Method;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::resolve::resolver::notes::Resolver;
use crate::spec::{Attribute, Flag, Mode, Names, Resource, Type};

/// How deep in an argument its parts are compared with what writes take.
const DEEPEST: usize = 3;

/// An argument, or a part of one, a change to which replaces the object.
struct Replacing<'a> {
    /// From the top-level attribute down to this one.
    chain: Vec<&'a Attribute>,
    /// What `tfsmith.yaml` calls the one among them that forces replacement.
    field: Names,
}

/// Why a replacement may be wrong, and the line that would avoid it, if the evidence supports one.
struct Sign {
    because: String,
    cure: Option<String>,
}

struct Search<'a, 'd> {
    review: &'a Review<'a, 'd>,
    noun: String,
    writes: Vec<Write<'d>>,
}

pub fn check(review: &Review) {
    let mut search = None;
    for attribute in &review.resource.attributes {
        let mut parts = Vec::new();
        let field = vec![review.field_name(attribute)];
        find_replacing(review, vec![attribute], (field, false), &mut parts);
        for part in parts {
            let search = search.get_or_insert_with(|| Search::new(review));
            if let Some(sign) = search.sign(&part) {
                raise(review.resolver, &part, sign);
                break;
            }
        }
    }
}

/// With `is_inside`, an object around the last of `chain` forces replacement, and `field` is that object's.
fn find_replacing<'a>(
    review: &Review,
    chain: Vec<&'a Attribute>,
    (field, is_inside): (Names, bool),
    found: &mut Vec<Replacing<'a>>,
) {
    let attribute = chain[chain.len() - 1];
    if attribute.mode == Mode::Computed
        || attribute.has(Flag::WriteOnly)
        || attribute.has(Flag::Local)
        || review.resolver.is_settled(&field, "forces_replacement")
    {
        return;
    }
    let replaces = is_inside || attribute.has(Flag::ForcesReplacement);
    if replaces {
        let (chain, field) = (chain.clone(), field.clone());
        found.push(Replacing { chain, field });
    }
    // The elements of a list are other objects, whose properties say nothing of this one's.
    if replaces && (!attribute.r#type.is_object() || chain.len() == DEEPEST) {
        return;
    }
    for child in attribute.children() {
        let mut field = field.clone();
        field.extend((!replaces).then(|| child.name.clone()));
        let chain = [&chain[..], &[child]].concat();
        find_replacing(review, chain, (field, replaces), found);
    }
}

fn raise(resolver: &Resolver, part: &Replacing, sign: Sign) {
    let keep = line(&part.field.join("."), "forces_replacement: true");
    let is_held_back = !resolver.notes.borrow().held_back.is_empty();
    let remedy = match sign.cure {
        None if is_held_back => format!(
            "`tfsmith gen --adopt {}` may make the provider update the attribute in place; if it does not, and replacing the object is right, add {keep}",
            resolver.name
        ),
        Some(cure) => {
            format!("if that operation changes the value in place, add {cure}; if not, add {keep}")
        }
        None => format!(
            "if replacing the object is right, add {keep}; if not, write an `update` hook, since tfsmith found no operation that only sets this value"
        ),
    };
    let doubt = format!(
        "changing `{}` destroys the object and creates a new one, {}",
        part.path(),
        sign.because
    );
    resolver.doubt(Doubt::new(Risk::Replacement, doubt, remedy).about(&part.chain[0].name));
}

impl<'a> Replacing<'a> {
    fn attribute(&self) -> &'a Attribute {
        self.chain[self.chain.len() - 1]
    }

    fn path(&self) -> String {
        let names = self.chain.iter().map(|attribute| attribute.name.as_str());
        Vec::from_iter(names).join(".")
    }

    fn is_in_update(&self) -> bool {
        let is_left_out = |attribute: &&Attribute| attribute.has(Flag::NotInUpdate);
        !self.chain.iter().any(is_left_out)
    }
}

impl<'a, 'd> Search<'a, 'd> {
    fn new(review: &'a Review<'a, 'd>) -> Self {
        let noun = review.noun();
        let writes = writes::concerning(review.api(), review.family, &noun);
        Self {
            review,
            noun,
            writes,
        }
    }

    fn subject(&self, name: &str) -> Subject {
        Subject::of(name, &self.noun)
    }

    /// The strongest sign comes first.
    fn sign(&self, part: &Replacing) -> Option<Sign> {
        let top = part.chain[0];
        let import_id = &self.review.resource.import_id;
        let is_part = |names: &Names| names.join(".") == part.path();
        if top.has(Flag::Parameter) || import_id.iter().any(is_part) {
            return self.new_address(part);
        }
        (self.described_as_erasing(part))
            .or_else(|| self.taken(part))
            .or_else(|| self.named(part))
            .or_else(|| self.forgotten_boolean(part))
    }

    /// Writes repeat an object's address to say which is meant, so only a new one counts.
    fn new_address(&self, part: &Replacing) -> Option<Sign> {
        let is_new = |write: &Write, slot: &Slot| {
            words(slot.name()).first().is_some_and(|word| NEW.is(word))
                || write.words.iter().any(|word| RENAMES.is(word))
        };
        let (write, _) = self
            .takers(part)
            .find(|(write, slot)| is_new(write, slot))?;
        Some(Sign {
            because: format!("although `{}` accepts a new value", write.operation),
            cure: None,
        })
    }

    /// The sentence may be about only some data, or some changes, and a replacement loses everything.
    fn described_as_erasing(&self, part: &Replacing) -> Option<Sign> {
        let attribute = part.attribute();
        let update = self.review.family.update?;
        let is_said =
            is_said_to_erase(update) || sentences(&attribute.description).any(tells_of_erasing);
        (is_said && part.is_in_update() && attribute.has(Flag::ForcesReplacement)).then(|| Sign {
            because: erasing(update),
            cure: Some(line(&part.field.join("."), "forces_replacement: false")),
        })
    }

    /// The writes that have a property or a parameter for this value.
    fn takers(&self, part: &Replacing) -> impl Iterator<Item = (&Write<'d>, &Slot)> {
        let subject = self.subject(part.attribute().wire_name());
        let slots = self.writes.iter();
        let slots = slots.flat_map(|write| write.slots.iter().map(move |slot| (write, slot)));
        slots.filter(move |(write, slot)| {
            slot.subject == subject && self.is_about(write, slot, part, &subject)
        })
    }

    /// Whether a slot of the right name is this value, and not another object's property of that name.
    fn is_about(&self, write: &Write, slot: &Slot, part: &Replacing, subject: &Subject) -> bool {
        let has_name = |attribute: &Attribute, name: &str| {
            self.subject(attribute.wire_name()) == self.subject(name)
        };
        let around = &part.chain[..part.chain.len() - 1];
        let is_wrapper = |name: &str| {
            let kinds = [&WRAPPER, &ARGUMENTS, &HOLDER, &SETTINGS];
            kinds.iter().any(|kind| kind.is(name))
                || (words(name).iter()).any(|word| *word == self.noun || is_changing(word))
        };
        // The object `backups` is no place for a `backup_id`.
        if slot.is_object
            && part.attribute().r#type.can_be_key()
            && singular(slot.name()) != slot.name()
        {
            return false;
        }
        let others = self.review.arguments();
        let others = others
            .filter(|other| !std::ptr::eq(*other, part.chain[0]) && !other.has(Flag::NotInCreate));
        let outermost = slot.at.iter().find(|name| !is_wrapper(name));
        let mut names = slot.at.first().into_iter().chain(outermost);
        if names.any(|name| others.clone().any(|other| other.wire_name() == name)) {
            return false;
        }
        let objects = slot.parents().iter().filter(|name| !is_wrapper(name));
        match (&Vec::from_iter(objects)[..], around.last()) {
            ([], _) => {}
            ([.., parent], Some(object)) => return has_name(object, parent),
            ([_], None) => return !subject.is_vague(),
            (_, None) => return false,
        }
        let is_for_object = around
            .last()
            .is_some_and(|object| write.is_named_for(&self.subject(object.wire_name())));
        // The `type` that `POST .../enable_rescue` takes is the rescue system's, but a call with
        // no noun of its own, such as `POST .../boost`, has nothing else whose type it could be.
        let is_our_type = KIND_OF_OBJECT.is(subject.last_word()) && write.words.len() == 1;
        let is_ours = (write.only_changes() || is_our_type) && around.is_empty()
            || write.is_named_for(subject);
        is_for_object || is_ours || !subject.is_vague()
    }

    fn taken(&self, part: &Replacing) -> Option<Sign> {
        let (review, field) = (self.review, part.field.join("."));
        let update = review.family.update;
        let is_open = !part.is_in_update() && !review.resolver.is_settled(&part.field, "in_update");
        let takers = self.takers(part);
        let takers = takers.filter(|(write, _)| is_open || update != Some(write.operation));
        let signs = takers.map(|(write, slot)| {
            let (call, at) = (write.operation, slot.at.join("."));
            if is_said_to_erase(call) {
                return Sign {
                    because: erasing(call),
                    cure: None,
                };
            }
            let item = review.family.item();
            let can_call = write.only_sets(&slot.subject)
                && item.is_some_and(|item| write.needs_only(&slot.at, item));
            // A `disk` is not the `disks`, and an `owner_id` need not be the `owner`.
            let has_its_name = words(slot.name()).ends_with(&words(part.attribute().wire_name()))
                && slot.is_list == part.attribute().r#type.element().is_some();
            let cure = match update == Some(call) {
                _ if !slot.is_plain || !has_its_name || part.chain.len() > 1 => None,
                true => match slot.parents() {
                    [] => Some(format!("`update_places: {{ {field}: {at} }}`")),
                    [wrapper] => Some(format!("`wrappers: [{wrapper}]`")),
                    _ => None,
                },
                false => can_call.then(|| {
                    format!("`extra_calls: [{{ write: \"{call}\", carries: {{ {field}: {at} }}, partial: true }}]`")
                }),
            };
            let because = match at == part.attribute().wire_name() {
                true => format!("although `{call}` accepts that attribute"),
                false => format!("although `{call}` accepts `{at}`"),
            };
            Sign { because, cure }
        });
        signs.min_by_key(|sign| sign.cure.is_none())
    }

    fn named(&self, part: &Replacing) -> Option<Sign> {
        let attribute = Some(part.attribute()).filter(|_| part.chain.len() == 1)?;
        let subject = self.subject(attribute.wire_name());
        let is_collection = attribute.r#type.element().is_some();
        // A `POST .../snapshots` makes a snapshot, and leaves `snapshot_id` alone.
        let could_change = |write: &&Write| {
            !write.is_about_members || is_collection || write.operation.method == Method::Put
        };
        let mut writes = self.writes.iter().filter(could_change);
        let Some(write) = writes.find(|write| write.is_named_for(&subject)) else {
            let call = is_collection
                .then(|| writes::from_member(self.review.api(), &subject, &self.noun))??;
            return Some(Sign {
                because: format!("although `{call}` removes one member"),
                cure: None,
            });
        };
        let (call, field) = (write.operation, part.field.join("."));
        let sets_a_value = call.request.is_none()
            && !write.is_about_members
            && write.words.first().is_some_and(|verb| SHIFTS.is(verb));
        Some(Sign {
            because: format!("although `{call}` is named for that attribute"),
            cure: sets_a_value.then(|| {
                format!("`extra_calls: [{{ write: \"{call}\", carries: {{ {field}: \"\" }}, sets: VALUE }}]`")
            }),
        })
    }

    /// Documents forget to add a new boolean to an update that takes three in four of them.
    fn forgotten_boolean(&self, part: &Replacing) -> Option<Sign> {
        let is_shown_boolean =
            |attribute: &Attribute| attribute.r#type == Type::Bool && !attribute.has(Flag::Unread);
        let is_updated = |attribute: &Attribute| {
            is_shown_boolean(attribute) && !attribute.has(Flag::NotInUpdate)
        };
        let update = self.review.family.update?;
        if part.chain.len() > 1 || part.is_in_update() || !is_shown_boolean(part.attribute()) {
            return None;
        }
        let count = |fits: &dyn Fn(&Attribute) -> bool| {
            self.review
                .arguments()
                .filter(|argument| fits(argument))
                .count()
        };
        let is_like_others = 4 * count(&is_updated) >= 3 * count(&is_shown_boolean);
        is_like_others.then(|| Sign {
            because: format!("although `{update}` accepts most other booleans of the same object"),
            cure: Some(line(&part.field.join("."), "in_update: true")),
        })
    }
}

fn is_said_to_erase(write: Op) -> bool {
    sentences_of(write).any(tells_of_erasing)
}

fn erasing(write: Op) -> String {
    format!("because the document says that changing it with `{write}` erases data")
}

/// Tells the provider which replacements are in doubt, so that it refuses them.
pub fn mark_replacements(resolver: &Resolver, outcome: &Outcome, resource: &mut Resource) {
    let notes = &mut *resolver.notes.borrow_mut();
    for doubt in notes
        .doubts
        .iter()
        .filter(|doubt| doubt.kind == Risk::Replacement)
    {
        let mut attributes = resource.attributes.iter_mut();
        let Some(attribute) =
            attributes.find(|found| Some(&found.name) == doubt.attribute.as_ref())
        else {
            continue;
        };
        attribute.replacement_doubt = Some(format!("{}; {}", doubt.doubt, doubt.remedy));
        // As a line of `explain --as-config`, the guess would settle its own doubt.
        let field = [outcome.field_name(&attribute.name)];
        for (decision, _) in &mut notes.decisions {
            if decision.attribute.starts_with(&field) && decision.key == ["forces_replacement"] {
                decision.is_line = false;
            }
        }
    }
}
