//! A resource's create, read, update and delete, in its attributes' final names.

use super::bodies::{Answer, Bodies};
use super::requests::{Binding, set_body};
use crate::infer::body::Body;
use crate::infer::envelopes;
use crate::infer::family::{Family, Op};
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::notes::Resolver;
use crate::spec::{Constant, Names, Operation, Paging};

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
