//! Attachments: the calls that make and undo them, and the answers that show them.

use serde_json::{Value as Json, json};

use super::objects::Store;
use super::routes::Call;
use super::view::{self, at, put};
use crate::spec::{Attachment, Operation, Resource, Source, plain_text};

impl Store<'_> {
    /// What an attach or a detach says, with the member as one of the attachment's properties.
    pub(super) fn with_member(
        &self,
        resource: &Resource,
        operation: &Operation,
        body: &Json,
    ) -> Json {
        let around = Some(at(body, &operation.request_envelope)).filter(|value| value.is_object());
        let mut sent = around.cloned().unwrap_or(json!({}));
        if !operation.member_at.is_empty() {
            let member = at(body, &operation.member_at).clone();
            put(&mut sent, &self.wire(resource, &resource.key), member);
        }
        sent
    }

    /// Adds the rows of each attachment or child that this call is the read of. With `is_made_up`, no object
    /// stands behind the answer.
    pub(super) fn add_guests(&self, call: &Call, body: &mut Json, is_made_up: bool) {
        let called = call.operation.to_string();
        for resource in self
            .spec
            .resources
            .iter()
            .filter(|resource| resource.is_held())
        {
            let read = resource
                .read
                .as_ref()
                .filter(|operation| operation.to_string() == called);
            let Some(read) = read else { continue };
            let Some(attachment) = &resource.attachment else {
                let all = self.objects.get(&*resource.name).into_iter().flatten();
                let held = all.filter(|object| self.is_asked_for(resource, read, call, object));
                let rows =
                    held.map(|object| view::object(self.spec, &resource.attributes, object, false));
                put(body, &read.response_envelope, rows.collect());
                continue;
            };
            let [attached, detached] = [&self.objects, &self.detached].map(|all| {
                let held = all.get(&*resource.name).into_iter().flatten();
                let held = held.filter(|object| self.is_asked_for(resource, read, call, object));
                held.map(|object| self.row(resource, attachment, object))
                    .collect::<Vec<_>>()
            });
            // An update of the holder may have sent back rows that it was shown.
            let way = attachment.at.first().map_or(&[][..], Vec::as_slice);
            let is_its_own = |row: &Json| {
                let mut known = attached.iter().chain(&detached);
                !is_made_up && known.all(|other| at(other, way) != at(row, way))
            };
            let mut rows = match at(body, &read.response_envelope) {
                Json::Array(rows) => rows.clone(),
                Json::Null => Vec::new(),
                only => vec![only.clone()],
            };
            rows.retain(is_its_own);
            rows.extend(attached);
            let shown = match attachment.is_single {
                true => rows.pop().unwrap_or_default(),
                false => rows.into(),
            };
            put(body, &read.response_envelope, shown);
        }
    }

    fn is_asked_for(
        &self,
        resource: &Resource,
        read: &Operation,
        call: &Call,
        held: &Json,
    ) -> bool {
        read.parameters.iter().all(|parameter| {
            let value = call.value(parameter.place, &parameter.name);
            let (Source::Attribute(names), Some(value)) = (&parameter.source, value) else {
                return true;
            };
            plain_text(at(held, &self.wire(resource, names))) == *value
        })
    }

    pub(super) fn row(&self, resource: &Resource, attachment: &Attachment, held: &Json) -> Json {
        let mut row = view::object(self.spec, &resource.attributes, held, false);
        let shown = at(held, &self.wire(resource, &attachment.shown));
        let way = attachment.at.first().map_or(&[][..], Vec::as_slice);
        put(&mut row, way, shown.clone());
        row
    }
}
