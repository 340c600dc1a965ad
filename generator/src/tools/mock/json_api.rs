//! The server holds a JSON:API object as one flat object, as Terraform does.

use serde_json::{Value as Json, json};

use super::view::{at, put};
use crate::spec::Resource;

/// A request's object, with what its attributes and relationships say at the top.
pub fn flat(resource: &Resource, mut sent: Json) -> Json {
    let lifted = || resource.attributes.iter().filter(|a| !a.within.is_empty());
    let found: Vec<_> = lifted()
        .filter_map(|attribute| {
            let value = at(&sent, &attribute.within).get(attribute.wire_name())?;
            let value = match (&attribute.links_to, &value["data"]) {
                (None, _) => value.clone(),
                (_, Json::Array(links)) => links.iter().map(|link| link["id"].clone()).collect(),
                (_, link) => link["id"].clone(),
            };
            Some((attribute.wire_name().to_owned(), value))
        })
        .collect();
    if let Some(properties) = sent.as_object_mut().filter(|_| lifted().next().is_some()) {
        // An attribute's `type` takes the place of the object's.
        properties.retain(|name, _| {
            lifted().all(|a| a.within[0] != *name && (name != "type" || a.wire_name() != name))
        });
        properties.extend(found);
    }
    sent
}

/// Gives a shown object its `type`, and each of its relationships that of its target.
pub fn add_types(resource: &Resource, shown: &mut Json) {
    if resource.attributes.iter().all(|a| a.within.is_empty()) {
        return;
    }
    for constant in resource
        .create
        .iter()
        .flat_map(|operation| &operation.constants)
    {
        put(
            shown,
            &constant.at,
            constant.value.parse().unwrap_or_default(),
        );
    }
    for attribute in &resource.attributes {
        let Some(target) = &attribute.links_to else {
            continue;
        };
        let link = |id: &Json| json!({ "type": target, "id": id });
        let data = match at(shown, &attribute.read_as) {
            Json::Null => continue,
            Json::Array(ids) => ids.iter().map(link).collect(),
            id => link(id),
        };
        put(shown, &attribute.read_as, data);
    }
}
