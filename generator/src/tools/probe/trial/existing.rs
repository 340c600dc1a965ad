//! Probes objects that are not the probe's own: it reads any, and changes a singleton and puts it back.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};

use serde_json::Value as Json;
use tfsmith_runtime::Value;
use tfsmith_runtime::rest::judgement::looks_masked;

use super::findings::Findings;
use crate::base::names::{singular, snake};
use crate::infer::vocabulary::WRAPPER;
use crate::spec::{Attribute, Flag, UpdateStyle};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::guard::Rules;
use crate::tools::probe::engine::json::{Arguments, properties};
use crate::tools::probe::engine::results::Snapshot;
use crate::tools::probe::failure::{Attempt, Failure};
use crate::tools::probe::journal::Entry;
use crate::tools::probe::learn::batches::Editor;
use crate::tools::probe::life::{self, StepResult};
use crate::tools::probe::objects::object::ProbeObject;
use crate::tools::probe::objects::{ownership, restoring, shape};
use crate::tools::probe::values::arguments::{ArgumentMaker, is_sampled, sample};
use crate::tools::probe::values::harmless::{is_argument, is_descriptive};

/// For `--read-only`: learns the shape of an object that exists.
pub fn read(driver: &mut Driver, findings: &mut Findings) -> Attempt<()> {
    let place = sample(driver.resource(), 0);
    let id = match driver.id_of(&place.clone().into()) {
        Some(id) => id,
        None => {
            let first_page = Rules {
                most_requests: Some(1),
                ..Rules::default()
            };
            let listing = driver.list(&place, first_page).ok_or(Failure::skipped(
                "the resource has no list in which to find an object",
            ))?;
            let Some(item) = listing.items().next() else {
                return Err(Failure::skipped(
                    listing.error.unwrap_or("there is no object to read".into()),
                ));
            };
            let id = driver.id_with_key(&place, driver.key_in(item));
            id.ok_or(Failure::skipped("the object's parent is not known"))?
        }
    };
    learn_shape(driver, &id)?;
    findings.life.import = StepResult::Passed;
    findings.facts = Some(driver.facts.clone());
    Ok(())
}

/// In somebody's object a property's name may be data, such as a person's name in a map. So a name
/// is recorded only if the document has it somewhere.
fn learn_shape(driver: &mut Driver, id: &str) -> Attempt<Snapshot> {
    let (document, resource) = (driver.context.api.document, driver.resource().name.clone());
    let documented = LazyCell::new(|| {
        let mut names = HashSet::new();
        collect_property_names(&document.tree, &mut names);
        names
    });
    let is_api_name = |name: &str| {
        WRAPPER.is(name) || singular(&snake(name)) == resource || documented.contains(name)
    };
    shape::learn(driver, id, &Arguments::new(), &is_api_name)
}

fn collect_property_names<'a>(node: &'a Json, names: &mut HashSet<&'a str>) {
    names.extend(properties(&node["properties"]).map(|(name, _)| name.as_str()));
    let children = properties(node).map(|(_, child)| child);
    for child in children.chain(node.as_array().into_iter().flatten()) {
        collect_property_names(child, names);
    }
}

/// Changes a singleton's descriptive texts, and what its samples give, with the way back in the journal.
pub fn change_singleton(
    driver: &mut Driver,
    maker: &ArgumentMaker,
    findings: &mut Findings,
) -> Attempt<()> {
    let place = maker.for_address(driver.spec(), driver.resource())?;
    let id = driver
        .id_of(&place.clone().into())
        .ok_or(Failure::skipped("the object's parent is not known"))?;
    let snapshot = learn_shape(driver, &id)?;
    let life = &mut findings.life;
    (life.create, life.delete) = (StepResult::NotApplicable, StepResult::NotApplicable);
    require_restorable(driver, &snapshot)?;
    // Only what the read shows can be put back, and the journal is no place for a secret.
    let is_kept = |attribute: &&Attribute| {
        is_argument(attribute)
            && !snapshot.state[&attribute.name].is_null()
            && !holds_secret(driver, attribute)
    };
    let kept = driver.attributes().filter(is_kept);
    let kept = kept.map(|attribute| {
        (
            attribute.name.clone(),
            snapshot.state[&attribute.name].clone(),
        )
    });
    let restore: Arguments = kept.chain(place.clone()).collect();
    let entry = Entry {
        id: Some(id.clone()),
        restore: Some(restore.clone()),
        ..ownership::entry_for(driver, &maker.values.marker, &place)
    };
    let mut object = ProbeObject {
        entry: driver.context.journal().add(entry)?,
        id,
        maker: maker.clone(),
        created_with: restore.clone(),
        arguments: restore.clone(),
        initial: snapshot.clone(),
        created: snapshot.object.clone(),
        snapshot,
        create: None,
        create_error: None,
        side_effects: BTreeSet::new(),
        moved_by: BTreeSet::new(),
    };
    let mut changes = object.changes(driver, |attribute| {
        (is_descriptive(attribute) || is_sampled(driver.resource(), &attribute.name))
            && restore.contains_key(&attribute.name)
            && !attribute.has(Flag::ForcesReplacement)
    });
    // Any other value could not be told from somebody else's later.
    changes.retain(|name, value| {
        is_sampled(driver.resource(), name) || maker.values.marker.is_in_text(&value.to_string())
    });
    let unvaried = driver
        .attributes()
        .filter(|found| is_argument(found) && !changes.contains_key(&found.name));
    findings.unvaried = unvaried
        .map(|attribute| attribute.wire_name().to_owned())
        .collect();
    life.plan = StepResult::of(life::settle(driver, &object.created, &restore));
    let mut changed = Editor {
        driver,
        object: &mut object,
    }
    .try_all(changes)?;
    changed.unseen.clear();
    object.sync(driver)?;
    let mut state = object.state(driver);
    [life.update, life.drift] = life::update(driver, &mut object, &mut state, &changed)?;
    life.import = StepResult::of(life::import(driver, &object));
    restoring::restore(driver, object.entry, &object.id)?;
    findings.note_unchanged(driver, &changed);
    findings.facts = Some(driver.facts.clone());
    Ok(())
}

/// An update that replaces the object would lose each value that the read does not show.
fn require_restorable(driver: &Driver, snapshot: &Snapshot) -> Attempt<()> {
    let resource = driver.resource();
    let merges = resource.update_style != UpdateStyle::Full
        && resource
            .update
            .as_ref()
            .is_some_and(|update| update.method == "PATCH");
    let mut attributes = driver.attributes();
    match attributes.find(|attribute| {
        !merges && is_unreadable(driver, attribute, &snapshot.state[&attribute.name])
    }) {
        Some(lost) => Err(Failure::skipped(format!(
            "an update might clear `{}`, which cannot be read and so cannot be restored",
            lost.name
        ))),
        None => Ok(()),
    }
}

fn is_unreadable(driver: &Driver, attribute: &Attribute, value: &Json) -> bool {
    let is_withheld = value.is_null() || *value == "";
    let is_hidden = looks_masked(&Value::from(value))
        || is_withheld && (attribute.has(Flag::Unread) || attribute.has(Flag::Sensitive));
    let holders = match (value, attribute.r#type.element()) {
        (Json::Array(items), _) => items.iter().collect(),
        (Json::Object(entries), Some(_)) => entries.values().collect(),
        (Json::Object(_), None) => vec![value],
        _ => Vec::new(),
    };
    let children = driver.spec().attributes_of(&attribute.r#type);
    let holds_hidden = |holder: &Json| {
        looks_masked(&Value::from(holder))
            || children
                .iter()
                .any(|child| is_unreadable(driver, child, &holder[&child.name]))
    };
    is_argument(attribute)
        && !attribute.has(Flag::Parameter)
        && (is_hidden || holders.into_iter().any(holds_hidden))
}

fn holds_secret(driver: &Driver, attribute: &Attribute) -> bool {
    let mut children = driver.spec().attributes_of(&attribute.r#type).iter();
    attribute.has(Flag::Sensitive) || children.any(|child| holds_secret(driver, child))
}
