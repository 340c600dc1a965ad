//! A list data source that can stand in for the list that a resource lacks. `GET /teams/{id}/members`
//! gives users and not memberships, but each user's login is the key of one.

use serde_json::{Value as Json, json};

use super::account::{at, put};
use crate::openapi::normalise::Route;
use crate::output::sample::links;
use crate::spec::{DataSource, Flag, Mode, Names, Operation, Resource, Spec};

/// What an item may call a key that is no id, best first.
const HANDLES: [&str; 4] = ["login", "username", "slug", "name"];

pub struct Neighbour<'a> {
    pub name: &'a str,
    /// Each of its arguments, with the resource's attribute for it.
    pub arguments: Vec<(Names, Names)>,
    /// The attribute that holds its items.
    pub items: &'a str,
    /// The attribute of an item that is the resource's key. None if the items are the keys.
    pub key: Option<&'a str>,
}

impl Neighbour<'_> {
    /// Its arguments, from the resource's attributes.
    pub fn arguments_from(&self, attributes: &Json) -> Json {
        let mut arguments = json!({});
        for (theirs, ours) in &self.arguments {
            put(&mut arguments, theirs, at(attributes, ours).clone());
        }
        arguments
    }
}

pub fn find<'a>(spec: &'a Spec, resource: &Resource) -> Option<Neighbour<'a>> {
    let calls = [&resource.read, &resource.create, &resource.delete];
    calls.into_iter().flatten().find_map(|call| {
        let mut sources = spec.data_sources.iter();
        sources.find_map(|source| beside(spec, resource, call, source))
    })
}

/// The data source, if it lists the collection that `call` is on.
fn beside<'a>(
    spec: &'a Spec,
    resource: &Resource,
    call: &Operation,
    source: &'a DataSource,
) -> Option<Neighbour<'a>> {
    let list = source.read.as_ref().filter(|read| read.paging.is_some())?;
    let route = Route::of_call(call);
    let ends_in_key = links::bound(call).last() == Some(&Some(&resource.key[..]));
    let collection = if ends_in_key {
        route.parent_key()
    } else {
        route.key()
    };
    if resource.key.is_empty() || Route::of_call(list).key() != collection {
        return None;
    }
    let pairs = links::bound(list).into_iter().zip(links::bound(call));
    let pairs = pairs.filter_map(|(theirs, ours)| Some((theirs?.to_vec(), ours?.to_vec())));
    let arguments: Vec<_> = pairs.collect();
    let mut parents = resource.import_id.iter().filter(|it| **it != resource.key);
    let mut required = source
        .attributes
        .iter()
        .filter(|it| it.mode == Mode::Required);
    let is_enough = parents.all(|names| arguments.iter().any(|(_, ours)| ours == names))
        && arguments
            .iter()
            .all(|(_, ours)| resource.import_id.contains(ours))
        && required.all(|it| arguments.iter().any(|(theirs, _)| *theirs == [&*it.name]));

    let items = list.returns_only.as_deref().filter(|_| is_enough)?;
    let of_items = source.attributes.iter().find(|it| it.name == items)?;
    let shown = spec.attributes_of(&of_items.r#type);
    let own = spec.attribute_at(&resource.attributes, &resource.key)?;
    let others = if links::is_id(own) {
        &links::IDS
    } else {
        &HANDLES
    };
    let key = [&*own.name].iter().chain(others).find_map(|name| {
        let fits = shown
            .iter()
            .find(|it| it.name == *name && !it.has(Flag::Sensitive));
        fits.map(|attribute| &*attribute.name)
    });
    (key.is_some() || shown.is_empty()).then_some(Neighbour {
        name: &source.name,
        arguments,
        items,
        key,
    })
}
