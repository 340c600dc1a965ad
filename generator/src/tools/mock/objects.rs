//! The objects that the server holds, and what each operation does to them.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use super::delays::{self, Jobs};
use super::http::Reply;
use super::routes::Call;
use super::view::{self, at, put};
use super::{Refusal, amending, json_api, names, patch};
use crate::openapi::normalise::Api;
use crate::output::sample::Links;
use crate::spec::{
    Creation, Encoding, Gone, Names, Operation, Place, Resource, Source, Spec, Type, plain_text,
};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Create,
    Read,
    List,
    Update,
    Delete,
    /// An extra call's write, which never replaces the rest of the object.
    Amend,
}

pub struct Store<'d> {
    api: &'d Api<'d>,
    pub(super) spec: &'d Spec,
    pub(super) links: Links<'d>,
    roles: HashMap<String, Vec<(&'d Resource, &'d Operation, Role)>>,
    /// By resource, each in the terms of requests, with its parameters among its properties.
    pub(super) objects: HashMap<&'d str, Vec<Json>>,
    /// The same for attachments that have been undone.
    pub(super) detached: HashMap<&'d str, Vec<Json>>,
    last_id: u64,
    last_key: Json,
    jobs: Jobs,
}

impl<'d> Store<'d> {
    pub fn new(api: &'d Api<'d>, spec: &'d Spec) -> Self {
        let mut roles = HashMap::<_, Vec<_>>::new();
        for resource in &spec.resources {
            let own = [
                (&resource.create, Role::Create),
                (&resource.read, Role::Read),
                (&resource.update, Role::Update),
                (&resource.delete, Role::Delete),
            ];
            let extras = resource
                .extras
                .iter()
                .flat_map(|extra| [(&extra.write, Role::Amend), (&extra.read, Role::Read)]);
            let operations = own
                .into_iter()
                .filter(|(_, role)| *role != Role::Read || !resource.is_held())
                .chain(extras)
                .filter_map(|(operation, role)| Some((operation.as_ref()?, role)));
            for (operation, role) in
                operations.chain(resource.list.iter().map(|list| (&list.read, Role::List)))
            {
                roles
                    .entry(operation.to_string())
                    .or_default()
                    .push((resource, operation, role));
            }
        }
        Self {
            api,
            spec,
            links: Links::new(spec),
            roles,
            objects: HashMap::new(),
            detached: HashMap::new(),
            last_id: 0,
            last_key: Json::Null,
            jobs: Jobs::default(),
        }
    }

    pub fn serve(&mut self, call: &Call<'d>, body: Json) -> Result<Reply, Refusal> {
        let documented = call
            .operation
            .statuses
            .iter()
            .filter_map(|status| status.parse().ok())
            .filter(|status| (200..300).contains(status));
        let made_up = call
            .operation
            .response
            .as_ref()
            .map(|content| view::made_up(self.api, "", &self.api.schema(&content.schema), 0));
        let mut reply = Reply {
            status: documented.min().unwrap_or(200),
            body: made_up.unwrap_or_default(),
            location: None,
        };
        delays::calm(&mut reply.body);
        let Some((resource, operation, role)) = self.role(call, &body) else {
            if let Some(report) = self.jobs.report(self.spec, call, &self.last_key) {
                reply.body = report;
            }
            self.add_guests(call, &mut reply.body, true);
            return Ok(reply);
        };
        if matches!(role, Role::Create | Role::List) {
            self.check_parent(resource, operation, call)?;
        }
        let mut address = self.address(resource, operation, role, call);
        if role == Role::Create {
            names::add_whole_name(resource, call, self.last_id + 1, &mut address);
        }
        let mut objects = self.objects.remove(&*resource.name).unwrap_or_default();
        let outcome = self.apply(resource, (operation, role), &mut objects, &address, body);
        self.objects.insert(&resource.name, objects);
        if let (Ok(Some(held)), Role::Delete, Some(_)) = (&outcome, role, &resource.attachment) {
            self.detached
                .entry(&resource.name)
                .or_default()
                .push(held.clone());
        }
        match outcome? {
            None if resource.gone.contains(&Gone::Empty) && role == Role::Read => {
                reply.body = json!({})
            }
            None => return Err((404, format!("there is no such {}", resource.name))),
            Some(held) if operation.paging.is_some() => {
                let items = held
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|object| self.shown(resource, object, false));
                reply.body = Json::Null;
                put(
                    &mut reply.body,
                    &operation.response_envelope,
                    items.collect(),
                );
            }
            Some(held) => {
                self.show(&held, (resource, operation, role), call, &mut reply);
                self.add_guests(call, &mut reply.body, false);
            }
        }
        Ok(reply)
    }

    /// An extra call may be one of several kinds of action, and may be another resource's own call.
    fn role(&self, call: &Call, body: &Json) -> Option<(&'d Resource, &'d Operation, Role)> {
        let all = self.roles.get(&call.operation.to_string())?.iter().copied();
        let meant = all.filter(|(resource, operation, role)| {
            *role != Role::Amend && resource.attachment.is_none()
                || amending::is_meant(operation, body)
        });
        meant.min_by_key(|(resource, operation, _)| {
            let calls = resource
                .extras
                .iter()
                .flat_map(|extra| [&extra.write, &extra.read]);
            calls.flatten().any(|other| std::ptr::eq(other, *operation))
        })
    }

    /// Puts the object that was acted on in the reply, if the operation answers with it.
    fn show(
        &mut self,
        held: &Json,
        (resource, operation, role): (&Resource, &Operation, Role),
        call: &Call,
        reply: &mut Reply,
    ) {
        if role == Role::Create {
            reply.location = self.location(resource, held);
            self.last_key = at(held, &self.wire(resource, &resource.key)).clone();
        }
        let mut shown = self.shown(resource, held, role == Role::Create);
        if let Some(name) = &operation.returns_only {
            shown = at(&shown, &self.wire(resource, std::slice::from_ref(name))).clone();
        }
        if !operation.returns_other
            && role != Role::Delete
            && (call.operation.response.is_some() || role != Role::Update)
        {
            let documented = reply.body.take();
            put(&mut reply.body, &operation.response_envelope, shown);
            let job = operation.job.as_ref().or(resource.job.as_ref());
            if let Some(job) = job.filter(|_| role != Role::Read) {
                delays::name_job(job, &documented, &mut reply.body);
            }
        } else if reply.body.get("id").is_some() && role == Role::Create && resource.job.is_none() {
            reply.body["id"] = self.last_key.clone();
        }
        if role == Role::Create {
            view::issue(self.spec, resource, &self.last_key, &mut reply.body);
            if let Some(job) = operation.job.as_ref().or(resource.job.as_ref()) {
                (self.jobs).start(self.api, job, &self.last_key, &mut reply.body);
            }
        }
        if let Some(job) = operation
            .job
            .as_ref()
            .or(resource.job.as_ref())
            .filter(|_| role != Role::Read)
        {
            names::spell_out(job, &mut reply.body);
        }
    }

    /// The object that was acted on, or a list's objects. None if there is no such object.
    fn apply(
        &mut self,
        resource: &Resource,
        (operation, role): (&Operation, Role),
        objects: &mut Vec<Json>,
        address: &[(Names, Json)],
        body: Json,
    ) -> Result<Option<Json>, Refusal> {
        let mut sent = self.content(resource, operation, &body);
        let identity: Vec<_> = resource
            .import_id
            .iter()
            .map(|names| self.wire(resource, names))
            .collect();
        // An update may name its object in its body, and a create does.
        let in_body = identity.iter().filter(|path| {
            !at(&sent, path).is_null() && address.iter().all(|(other, _)| other != *path)
        });
        // One call may take the id where the others take the name.
        let last = (operation.parameters.iter()).rfind(|parameter| parameter.place == Place::Path);
        let is_other_key = |path: &Names| {
            role != Role::Create && operation.paging.is_none()
  && last.is_some_and(|last| matches!(&last.source, Source::Attribute(names) if self.wire(resource, names) == *path))
        };
        let known: Vec<_> = address
            .iter()
            .filter(|(path, _)| identity.contains(path) || is_other_key(path))
            .cloned()
            .chain(in_body.map(|path| (path.clone(), at(&sent, path).clone())))
            .collect();
        let fits = |object: &Json| {
            known
                .iter()
                .all(|(path, value)| plain_text(at(object, path)) == plain_text(value))
        };
        if operation.paging.is_some() {
            return Ok(Some(
                objects
                    .iter_mut()
                    .filter(|object| fits(object) && !delays::is_going(object))
                    .map(delays::look)
                    .collect(),
            ));
        }
        let is_addressed = role != Role::Create || known.len() == identity.len();
        let index = match objects.iter().position(fits).filter(|_| is_addressed) {
            Some(_)
                if role == Role::Create
                    && resource.creation == Creation::New
                    && resource
                        .update
                        .as_ref()
                        .is_none_or(|update| update.to_string() != operation.to_string()) =>
            {
                return Err((409, format!("this {} exists already", resource.name)));
            }
            Some(index) => index,
            None if role == Role::Create
                || resource.creation == Creation::Adopt && resource.delete.is_none() =>
            {
                objects.push(self.fresh(resource, objects.len()));
                objects.len() - 1
            }
            None => return Ok(None),
        };
        let held = &mut objects[index];
        if role != Role::Create {
            amending::against(
                resource,
                operation,
                &self.shown(resource, held, false),
                &mut sent,
            );
        }
        match role {
            Role::Create => delays::start(resource, held),
            Role::Update | Role::Amend => delays::require_ready(resource, held)?,
            _ => {}
        }
        match role {
            Role::Delete if delays::linger(resource, held) => return Ok(Some(held.clone())),
            Role::Read if delays::is_going(held) => return Ok(Some(objects.remove(index))),
            Role::Delete => return Ok(Some(objects.remove(index))),
            Role::Read | Role::List => {}
            _ if operation.encoding == Some(Encoding::JsonPatch) => {
                let steps = amending::steps(operation, &body);
                patch::steps(held, &self.shown(resource, held, false), &steps)?;
            }
            _ if operation.method == "PUT" && role != Role::Amend => {
                patch::replace(held, &sent, &identity, resource);
            }
            _ => patch::merge(held, &sent, &identity),
        }
        address
            .iter()
            .filter(|(path, _)| at(&sent, path).is_null())
            .for_each(|(path, value)| put(held, path, value.clone()));
        Ok(Some(match role {
            Role::Read => delays::look(held),
            _ => held.clone(),
        }))
    }

    /// What a body says, as properties of the object.
    fn content(&self, resource: &Resource, operation: &Operation, body: &Json) -> Json {
        if resource.attachment.is_some() {
            return self.with_member(resource, operation, body);
        }
        let mut sent = Json::Null;
        let only = operation
            .sends_only
            .as_ref()
            .map(|name| self.wire(resource, std::slice::from_ref(name)))
            .unwrap_or_default();
        put(
            &mut sent,
            &only,
            at(body, &operation.request_envelope).clone(),
        );
        amending::as_created(
            self.spec,
            resource,
            operation,
            json_api::flat(resource, sent),
        )
    }

    /// A new object, with a value for all that identifies it.
    fn fresh(&mut self, resource: &Resource, siblings: usize) -> Json {
        self.last_id += 1;
        let (id, mut object) = (self.last_id, json!({}));
        let item = resource.delete.iter().chain(&resource.read).next();
        let written = item.and_then(|item| {
            self.api
                .operations
                .iter()
                .find(|other| other.to_string() == item.to_string())
        });
        for names in &resource.import_id {
            let bound = item.and_then(|item| {
                item.parameters
                    .iter()
                    .find(|parameter| parameter.source == Source::Attribute(names.clone()))
            });
            let schema = written
                .zip(bound)
                .and_then(|(written, bound)| {
                    written
                        .parameters
                        .iter()
                        .find(|parameter| parameter.name == bound.name)
                })
                .map(|parameter| self.api.schema(&parameter.schema))
                .unwrap_or_default();
            let is_text = self
                .spec
                .attribute_at(&resource.attributes, names)
                .is_some_and(|attribute| attribute.r#type == Type::String);
            // Its children's arguments are validated, so a key has to look as the document says.
            let value = match is_text {
                true => view::text_id(self.api, &schema, id, siblings),
                false => json!(id),
            };
            put(&mut object, &self.wire(resource, names), value);
        }
        object
    }

    fn shown(&self, resource: &Resource, held: &Json, is_new: bool) -> Json {
        let mut shown = match &resource.attachment {
            Some(attachment) => self.row(resource, attachment, held),
            None => view::object(self.spec, &resource.attributes, held, is_new),
        };
        view::add_delete_arguments(resource, &mut shown);
        delays::show_phase(resource, held, &mut shown);
        json_api::add_types(resource, &mut shown);
        shown
    }

    /// An attribute's path as the path of its property in requests.
    pub(super) fn wire(&self, resource: &Resource, names: &[String]) -> Names {
        self.spec
            .attributes_along(&resource.attributes, names)
            .map(|attribute| attribute.wire_name().to_owned())
            .collect()
    }

    /// The properties that a request's parameters stand for, with their values.
    fn address(
        &self,
        resource: &Resource,
        operation: &Operation,
        role: Role,
        call: &Call,
    ) -> Vec<(Names, Json)> {
        let bound = operation.parameters.iter().filter_map(|parameter| {
            let (Source::Attribute(names) | Source::Sent(names)) = &parameter.source else {
                return None;
            };
            let names = if role == Role::List {
                resource.list.as_ref()?.carries.get(names.first()?)?
            } else {
                names
            };
            let value = call.value(parameter.place, &parameter.name)?;
            let is_text = matches!(
                self.spec.attribute_at(&resource.attributes, names)?.r#type,
                Type::String | Type::DateTime
            );
            Some((
                self.wire(resource, names),
                value
                    .parse()
                    .ok()
                    .filter(|_| !is_text)
                    .unwrap_or_else(|| json!(value)),
            ))
        });
        bound.collect()
    }

    fn location(&self, resource: &Resource, held: &Json) -> Option<String> {
        let item = resource
            .read
            .iter()
            .filter(|read| read.paging.is_none())
            .chain(&resource.delete)
            .next()?;
        let filled = item
            .parameters
            .iter()
            .filter(|parameter| parameter.place == Place::Path)
            .fold(item.path.clone(), |path, parameter| {
                let Source::Attribute(names) = &parameter.source else {
                    return path;
                };
                let value = plain_text(at(held, &self.wire(resource, names)));
                path.replace(
                    &format!("{{{}}}", parameter.name),
                    &percent_encoding::utf8_percent_encode(
                        &value,
                        percent_encoding::NON_ALPHANUMERIC,
                    )
                    .to_string(),
                )
            });
        Some(filled).filter(|_| {
            item.parameters.iter().any(|p| {
                p.place == Place::Path
                    && p.pattern.is_none()
                    && p.source == Source::Attribute(resource.key.clone())
            })
        })
    }
}
