//! The proof that an object is the probe's own: its own name holds its marker, or its key was
//! absent before the create. A create that might overwrite is sent only if a proof is to be had.

use std::collections::HashSet;

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::is_blank;

use crate::base::names::snake;
use crate::infer::operations::intent::says;
use crate::infer::overwriting::may_overwrite;
use crate::infer::vocabulary::{CREATES, NAME, NUMBER, REPLACES, ends_in_id, is_creation_time};
use crate::spec::{Attribute, Creation, Flag, plain_text};
use crate::tools::probe::engine::driver::{Driver, response_name};
use crate::tools::probe::engine::json::{Arguments, at, nested_properties};
use crate::tools::probe::engine::results::{Listing, Snapshot};
use crate::tools::probe::failure::{Attempt, Failure};
use crate::tools::probe::journal::{CreateOutcome, Entry, digest};
use crate::tools::probe::marker::Marker;
use crate::tools::probe::values::arguments::{ArgumentMaker, chooses_key, sample};
use crate::tools::probe::values::harmless::{
    choices, is_argument, is_descriptive, is_slot, is_weighty,
};
use crate::tools::probe::words::{NAMING, TAKES};

/// What an object's own properties say about whose it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Marker,
    /// It has another text where the probe's object has the marker.
    OtherName,
    None,
}

/// Only the shallowest property of each name counts, since a deeper one may be a child's.
pub fn evidence(entry: &Entry, object: &Json) -> Evidence {
    let judge = |is_meant: &dyn Fn(&str) -> bool| {
        let is_text = |value: &Json| value.is_string() && !is_blank(value);
        let mut found: Vec<_> = nested_properties(object).collect();
        found.retain(|property| is_meant(property.name) && is_text(property.value));
        let depth = found.first()?.holder.len();
        let mut shallowest = found
            .iter()
            .filter(|property| property.holder.len() == depth);
        Some(shallowest.any(|property| entry.marker.is_in(property.value)))
    };
    match judge(&|name| entry.marked.iter().any(|marked| marked == name)) {
        Some(true) => Evidence::Marker,
        Some(false) => Evidence::OtherName,
        // A list may hold bare keys, and a name may read back under another property.
        None if entry.marker.is_in(object) => Evidence::Marker,
        None if judge(&|name| NAMING.is(name)) == Some(true) => Evidence::Marker,
        None => Evidence::None,
    }
}

/// Whether an id that was the probe's now reads an object with another name.
pub fn is_another(entry: &Entry, id: &str, snapshot: &Snapshot) -> bool {
    let is_other_name = match evidence(entry, &snapshot.shown) {
        Evidence::OtherName => true,
        // tfsmith 0.2.0 did not record which properties had the marker.
        Evidence::None => entry.marked.is_empty() && !snapshot.state.is_null(),
        Evidence::Marker => false,
    };
    entry.shows_marker && !entry.marker.is_in_text(id) && is_other_name
}

/// The journal's entry for a create with these arguments.
pub fn entry_for(driver: &Driver, marker: &Marker, arguments: &Arguments) -> Entry {
    let is_place = |name: &String| {
        driver.is_in_id(name)
            || driver
                .attribute(name)
                .is_some_and(|found| found.has(Flag::Parameter))
    };
    let mut place = arguments.clone();
    place.retain(|name, _| is_place(name));
    let marked = marked_attributes(driver, marker, arguments);
    let names = marked
        .iter()
        .flat_map(|attribute| [attribute.wire_name(), last_response_name(attribute)]);
    let mut marked: Vec<_> = names.map(str::to_owned).collect();
    marked.dedup();
    Entry {
        resource: driver.resource().name.clone(),
        read: driver.read.clone(),
        facts: driver.facts.clone(),
        marker: marker.clone(),
        is_marked: !marked.is_empty(),
        marked,
        place,
        id: None,
        candidate_ids: Vec::new(),
        shows_marker: false,
        fingerprint: None,
        earlier_keys: None,
        create: CreateOutcome::Unknown,
        may_have_moved: false,
        delete_only_hides: false,
        is_deleted: false,
        barred: None,
        restore: None,
        is_recent: true,
    }
}

fn last_response_name(attribute: &Attribute) -> &str {
    (attribute.read_as.last()).map_or(attribute.wire_name(), String::as_str)
}

/// The names that were given the marker, or with no such name any texts that were.
pub fn marked_attributes<'a>(
    driver: &'a Driver,
    marker: &Marker,
    arguments: &Arguments,
) -> Vec<&'a Attribute> {
    let arguments = Json::from(arguments.clone());
    let attributes = &driver.resource().attributes;
    let marked = nested_properties(&arguments).filter(|property| marker.is_in(property.value));
    let attribute = |path: Vec<String>| driver.spec().attribute_at(attributes, &path);
    let mut marked: Vec<_> = marked
        .filter_map(|property| attribute(property.path()))
        .collect();
    if marked.iter().any(|attribute| is_name(driver, attribute)) {
        marked.retain(|attribute| is_name(driver, attribute));
    }
    marked
}

fn is_name(driver: &Driver, attribute: &Attribute) -> bool {
    let resource = driver.resource();
    NAMING.ends(&attribute.name)
        || resource.key.last() == Some(&attribute.name)
        || resource.unique_by.contains(&attribute.name)
}

/// What is known before a create, by which its object can be proved new afterwards.
pub struct Precedent<'a> {
    /// The id that the arguments spell, if it holds the marker or no object had it.
    pub free_id: Option<String>,
    /// The object's id starts with that of a parent which the probe created.
    pub is_in_own_parent: bool,
    /// The list before the first create.
    pub earlier: Option<&'a Listing>,
}

impl<'a> Precedent<'a> {
    /// Fails unless a create with these arguments can overwrite nothing but the probe's own objects.
    pub fn establish(
        driver: &Driver,
        maker: &ArgumentMaker,
        arguments: &Arguments,
        earlier: Option<&'a Listing>,
    ) -> Attempt<Self> {
        let resource = driver.resource();
        let is_parent =
            |path: &Vec<String>| *path != resource.key && resource.import_id.contains(path);
        let mut precedent = Self {
            free_id: None,
            is_in_own_parent: maker.references.keys().any(is_parent),
            earlier,
        };
        let is_known_empty = precedent
            .whole_list()
            .is_some_and(|list| list.items().next().is_none());
        if !precedent.is_in_own_parent {
            if resource.attachment.is_some() {
                return Err(Failure::skipped(
                    "the attachment would change a parent that is not the probe's own",
                ));
            }
            if may_replace_collection(driver) && !is_known_empty {
                let message =
                    "the create may replace the whole collection, which is not known to be empty";
                return Err(Failure::skipped(message));
            }
        }
        precedent.require_no_taking(driver, maker, arguments)?;
        match driver
            .id_of(&arguments.clone().into())
            .filter(|_| chooses_key(resource, arguments))
        {
            Some(id) => {
                precedent.require_free(driver, &maker.values.marker, arguments, &id)?;
                precedent.free_id = Some(id);
            }
            None => precedent.require_distinct(driver, maker, arguments)?,
        }
        Ok(precedent)
    }

    pub fn whole_list(&self) -> Option<&'a Listing> {
        self.earlier.filter(|list| list.error.is_none())
    }

    /// Whether an item of the earlier list had this value at this path.
    pub fn was_listed(&self, path: &[String], value: &Json) -> bool {
        let mut items = self.earlier.into_iter().flat_map(Listing::items);
        items.any(|item| {
            let held = if item.is_object() {
                at(item, path)
            } else {
                item
            };
            plain_text(held).eq_ignore_ascii_case(&plain_text(value))
        })
    }

    /// A choice or a number may name something that exists elsewhere, as the port that is added to
    /// a network does. An empty collection then proves nothing.
    fn require_no_taking(
        &self,
        driver: &Driver,
        maker: &ArgumentMaker,
        arguments: &Arguments,
    ) -> Attempt<()> {
        let resource = driver.resource();
        let create = resource
            .create
            .as_ref()
            .and_then(|call| driver.context.operation(call));
        let is_said_to_take = create.is_some_and(|create| says(create, &TAKES));
        let is_member =
            |slot: &Attribute| self.is_in_own_parent && resource.key == [slot.name.clone()];
        let mut slots = guessed_slots(driver, maker, arguments).into_iter();
        slots
            .find(|slot| is_said_to_take || is_member(slot))
            .map_or(Ok(()), |slot| {
                let message = format!(
                    "the create might take what `{}` names from another object",
                    slot.name
                );
                Err(Failure::skipped(message).needing_samples(vec![slot.name.clone()]))
            })
    }

    fn require_free(
        &self,
        driver: &Driver,
        marker: &Marker,
        arguments: &Arguments,
        id: &str,
    ) -> Attempt<()> {
        if marker.is_in_text(id) || self.is_in_own_parent {
            return Ok(());
        }
        let (snapshot, key) = (driver.look(id), &driver.resource().key);
        let is_listed = self.was_listed(&driver.key_path(), at(&arguments.clone().into(), key));
        let message = match snapshot.error {
            Some(error) => format!(
                "the create might overwrite `{id}`, and the read does not show whether that object exists: {error}"
            ),
            None if !snapshot.state.is_null() || is_listed => {
                format!("`{id}` exists already, and a create might overwrite it")
            }
            None => return Ok(()),
        };
        Err(Failure::skipped(message).needing_samples(key.iter().take(1).cloned().collect()))
    }

    /// Where the server chooses the key, any argument may be what it tells objects apart by.
    fn require_distinct(
        &self,
        driver: &Driver,
        maker: &ArgumentMaker,
        arguments: &Arguments,
    ) -> Attempt<()> {
        let (resource, marker) = (driver.resource(), &maker.values.marker);
        let marked = marked_attributes(driver, marker, arguments);
        let is_named = marked.iter().any(|attribute| is_name(driver, attribute));
        let create = resource
            .create
            .as_ref()
            .and_then(|create| driver.context.operation(create));
        let is_suspect = resource.creation != Creation::New || create.is_some_and(may_overwrite);
        if self.is_in_own_parent {
            return Ok(());
        }
        if is_named && !is_suspect {
            let taken = self
                .earlier
                .and_then(|list| taken_choice(driver, maker, arguments, list));
            return taken.map_or(Ok(()), |attribute| {
                Err(like_another(vec![attribute.name.clone()]))
            });
        }
        let is_telling = |attribute: &&Attribute| {
            let value = arguments.get(&attribute.name);
            !attribute.has(Flag::Parameter)
                && choices(attribute).is_none_or(|choices| choices.len() > 1)
                && value.is_some_and(|value| !value.is_boolean() && !is_blank(value))
        };
        let telling: Vec<_> = driver.attributes().filter(is_telling).collect();
        let given = sample(resource, 0);
        let is_random = |attribute: &&Attribute| {
            marker.is_in(&arguments[&attribute.name])
                || attribute.has(Flag::Sensitive)
                || given.contains_key(&attribute.name)
        };
        let Some(list) = self.whole_list() else {
            return match is_named && telling.iter().all(is_random) {
                true => Ok(()),
                false => Err(Failure::skipped(
                    "the create might return or overwrite an object that exists, and no list shows which objects exist",
                )),
            };
        };
        // A create at the URL of one of the probe's own objects meets none that was there.
        let is_in_url = |path: &Vec<String>| {
            driver
                .attribute(&path[0])
                .is_some_and(|found| found.has(Flag::Parameter))
        };
        if maker.references.keys().any(is_in_url) {
            return Ok(());
        }
        for item in list.items() {
            let is_shared = |attribute: &&&Attribute| {
                let held = plain_text(&item[response_name(attribute)]);
                held.eq_ignore_ascii_case(&plain_text(&arguments[&attribute.name]))
            };
            let shared: Vec<_> = telling
                .iter()
                .filter(is_shared)
                .map(|attribute| attribute.name.clone())
                .collect();
            let has_distinct_value = telling.iter().any(|attribute| {
                !shared.contains(&attribute.name) && (is_named || !is_descriptive(attribute))
            });
            if !has_distinct_value || shared.iter().any(|name| !given.contains_key(name)) {
                return Err(like_another(shared));
            }
        }
        Ok(())
    }
}

fn like_another(shared: Vec<String>) -> Failure {
    let message = "an object like the one that the probe would create exists already, and the create might return or overwrite it";
    Failure::skipped(message).needing_samples(shared)
}

/// The choices and numbers among the arguments that the probe has picked by itself.
fn guessed_slots<'a>(
    driver: &'a Driver,
    maker: &ArgumentMaker,
    arguments: &Arguments,
) -> Vec<&'a Attribute> {
    let given = sample(driver.resource(), 0);
    let is_guessed = |attribute: &&Attribute| {
        let name = &attribute.name;
        is_slot(attribute)
            && arguments.contains_key(name)
            && !given.contains_key(name)
            && !maker.references.contains_key(std::slice::from_ref(name))
    };
    driver.attributes().filter(is_guessed).collect()
}

/// An argument of which the server may allow one object for each value, as with `kind: slack` or
/// `priority: 1`: no two listed objects agree on it, and one has the value that the probe picked.
pub fn taken_choice<'a>(
    driver: &'a Driver,
    maker: &ArgumentMaker,
    arguments: &Arguments,
    list: &Listing,
) -> Option<&'a Attribute> {
    let mut slots = guessed_slots(driver, maker, arguments).into_iter();
    slots.find(|attribute| {
        let held = list.items().map(|item| &item[response_name(attribute)]);
        let held: Vec<_> = held.filter(|value| !value.is_null()).collect();
        !is_weighty(attribute)
            && held.contains(&&arguments[&attribute.name])
            && HashSet::<_>::from_iter(&held).len() == held.len()
    })
}

/// Whether the create takes a list of objects and is not plainly said to add them.
fn may_replace_collection(driver: &Driver) -> bool {
    let resource = driver.resource();
    let Some(call) = &resource.create else {
        return false;
    };
    let create = driver.context.operation(call);
    let only_adds = create.is_some_and(|create| says(create, &CREATES) && !says(create, &REPLACES));
    let takes_list = call.request_envelope.iter().any(|step| step == "0");
    resource.creation == Creation::ReplaceAll || takes_list && !(only_adds && call.method == "POST")
}

pub fn is_key_like(name: &str) -> bool {
    NAME.is(name) || NUMBER.is(name) || ends_in_id(&snake(name))
}

/// What tells an item of a list from the others, in a form that holds none of its data.
pub fn item_key(driver: &Driver, item: &Json) -> String {
    let key = Some(driver.key_in(item)).filter(|key| !key.is_null());
    digest(&key.unwrap_or(item).to_string())[..16].to_owned()
}

/// A digest of an object's arguments and time of creation. Other outputs may change by themselves.
pub fn fingerprint(driver: &Driver, snapshot: &Snapshot) -> String {
    let lasting = driver
        .attributes()
        .filter(|found| is_argument(found) || is_creation_time(&found.name));
    let values: Json = lasting
        .map(|found| snapshot.state[&found.name].clone())
        .collect();
    digest(&values.to_string())
}
