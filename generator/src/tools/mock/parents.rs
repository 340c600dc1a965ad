//! Whether the object that a request is made under exists.

use serde_json::Value as Json;

use super::Refusal;
use super::objects::Store;
use super::routes::Call;
use super::view::at;
use crate::spec::{Creation, Operation, Place, Resource, Source, plain_text};

impl Store<'_> {
    /// Only the nearest parent is looked for, as it could not have been made without its own.
    pub(super) fn check_parent(
        &self,
        resource: &Resource,
        operation: &Operation,
        call: &Call,
    ) -> Result<(), Refusal> {
        let resources = &self.spec.resources;
        let own = resources.iter().position(|r| r.name == resource.name);
        let links = self.links.parents(operation, own);
        let Some((_, nearest)) = links.first() else {
            return Ok(());
        };
        let parent = &resources[nearest.resource];
        let sample = resource.samples.first().and_then(|text| text.parse().ok());
        let sample: Json = sample.unwrap_or_default();
        let mut address = Vec::new();
        for (argument, link) in links.iter().filter(|(_, l)| l.resource == nearest.resource) {
            let source = Source::Attribute(vec![argument.clone()]);
            let parameter = operation
                .parameters
                .iter()
                .find(|parameter| parameter.source == source);
            let value = parameter.and_then(|parameter| call.value(Place::Path, &parameter.name));
            // A sample names an object that the real API has.
            let is_sampled = value == Some(&plain_text(&sample[argument]));
            if is_sampled && link.attribute == parent.key {
                return Ok(());
            }
            let property = self.wire(parent, &link.attribute);
            address.extend(value.filter(|_| !is_sampled).map(|value| (property, value)));
        }
        let is_addressed = |object: &Json| {
            let mut parts = address.iter();
            parts.all(|(property, value)| plain_text(at(object, property)) == **value)
        };
        let mut held = self.objects.get(&*parent.name).into_iter().flatten();
        if parent.creation == Creation::Adopt || held.any(is_addressed) {
            return Ok(());
        }
        Err((404, format!("there is no such {}", parent.name)))
    }
}
