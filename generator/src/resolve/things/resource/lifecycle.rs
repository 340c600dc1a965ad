//! A resource's create, read, update and delete, in its attributes' final names.

use crate::infer::body::Body;
use crate::infer::family::{Family, Op};
use crate::infer::{envelopes, overwriting};
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::things::bodies::unwrapping::{Answer, Bodies};
use crate::resolve::things::parameters::requests::{Binding, set_body};
use crate::spec::{Constant, Creation, Flag, Names, Operation, Paging, Place, Resource, Source};

/// What a resource's calls are made from.
pub struct Calls<'a, 'd> {
    pub family: &'a Family<'d>,
    pub bodies: &'a Bodies<'d>,
    pub binding: &'a Binding<'d>,
    pub outcome: &'a Outcome,
    /// The attribute that is the whole body, if bodies are not objects.
    pub whole: Option<String>,
}

impl<'d> Calls<'_, 'd> {
    pub fn write(
        &self,
        operation: Op<'d>,
        request: Option<&Body<'d>>,
        answer: &Answer,
        constants: &[Constant],
    ) -> Operation {
        let mut call = self.binding.call(operation, self.outcome);
        if let Some(request) = request {
            set_body(&mut call, operation, request, self.outcome);
            call.sends_only = self.whole.clone().filter(|_| !request.is_object());
            if call.sends_only.is_none() {
                call.constants = constants.to_vec();
            }
        }
        call.ok_if_existing = self.family.create == Some(operation)
            && self.family.creation == Creation::Upsert
            && overwriting::is_ok_if_existing(operation);
        call.returns_other = operation.response.is_some() && answer.object.is_none();
        call.response_envelope = answer.envelope.iter().cloned().map(String::from).collect();
        call
    }

    pub fn read(
        &self,
        resolver: &Resolver<'_, 'd>,
        read: Op<'d>,
        paging: Option<Paging>,
    ) -> Operation {
        let (view, envelope) = (self.bodies.views.read.as_ref(), &self.bodies.read.value);
        let mut call = self.binding.call(read, self.outcome);
        call.response_envelope = envelope.iter().cloned().map(String::from).collect();
        if !self.family.search && !view.is_some_and(Body::is_object) {
            call.returns_only = self.whole.clone().filter(|_| view.is_some());
            call.returns_other = call.returns_only.is_none();
        }
        call.always_listed =
            self.family.search && envelopes::is_required(resolver.inputs.api, read, envelope);
        call.paging = paging;
        call
    }

    /// A delete sends a body only if the document requires properties in it.
    pub fn delete(&self, delete: Op<'d>, needed: Option<(Names, Body<'d>)>) -> Operation {
        let mut call = self.binding.call(delete, self.outcome);
        if let Some((fields, body)) = needed.filter(|(fields, _)| !fields.is_empty()) {
            call.sends = self.outcome.names(&fields);
            set_body(&mut call, delete, &body, self.outcome);
        }
        call
    }
}

/// Gives the update and the delete each filter by which the read tells objects with one key apart.
/// Without it, they could reach another of those objects.
pub fn share_scopes(resource: &mut Resource) {
    let Some(read) = &resource.read else {
        return;
    };
    let is_in_body = |name: &String| {
        let mut attributes = resource.attributes.iter();
        attributes.any(|attribute| {
            attribute.name == *name
                && !attribute.has(Flag::NotInCreate)
                && !attribute.has(Flag::Parameter)
        })
    };
    let scopes = read.parameters.iter().filter(|parameter| {
        let Source::Attribute(names) = &parameter.source else {
            return false;
        };
        parameter.place == Place::Query && *names != resource.key && names.iter().all(is_in_body)
    });
    let writes = [&mut resource.update, &mut resource.delete];
    for write in writes
        .into_iter()
        .flatten()
        .filter(|write| write.path == read.path)
    {
        for scope in scopes.clone() {
            if write
                .parameters
                .iter()
                .all(|other| other.source != scope.source)
            {
                write.parameters.push(scope.clone());
            }
        }
    }
}
