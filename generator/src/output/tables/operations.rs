//! Calls to the API as the runtime's `Operation`.

use tfsmith_runtime::rest::table::*;

use super::code::{Code, Fact, Made, pair};
use crate::spec::{self, Encoding};

tfsmith_runtime::operation_records!(printed_form);

impl Fact for spec::Operation {
    type Value = Operation;

    fn made(&self) -> Made<Operation> {
        self.with_setters(make!(Operation::new(&self.method, &self.path)))
    }
}

fn body(operation: &spec::Operation, mut made: Made<Operation>) -> Made<Operation> {
    if let Some(encoding) = operation.encoding {
        let body = match (encoding, &operation.media) {
            (Encoding::Json, Some(media)) => make!(Body::Json(media)),
            (Encoding::Json, None) => make!(Body::JSON),
            (Encoding::MergePatch, _) => make!(Body::MergePatch),
            (Encoding::JsonPatch, _) => make!(Body::JsonPatch),
            (Encoding::Form, _) => make!(Body::Form),
            (Encoding::IndexedForm, _) => make!(Body::IndexedForm),
            (Encoding::Multipart, _) => make!(Body::Multipart(&operation.parts)),
        };
        call!(made.body(body));
    }
    if operation.encoding != Some(Encoding::Multipart) {
        set!(made.parts(&operation.parts));
    }
    made
}

fn patch_media(operation: &spec::Operation, mut made: Made<Operation>) -> Made<Operation> {
    if operation.encoding == Some(Encoding::JsonPatch) {
        set!(made.steps_as(&operation.media));
    }
    made
}

fn starts_no_job(operation: &spec::Operation, mut made: Made<Operation>) -> Made<Operation> {
    call!(made.starts_no_job() if operation.starts_no_job);
    made
}

fn returns_other(operation: &spec::Operation, mut made: Made<Operation>) -> Made<Operation> {
    call!(made.returns_other() if operation.returns_other);
    made
}

fn job(operation: &spec::Operation, mut made: Made<Operation>) -> Made<Operation> {
    if let Some(job) = &operation.job {
        call!(made.job(job.made().reference()));
    }
    made
}

impl Fact for spec::Parameter {
    type Value = Parameter;

    fn made(&self) -> Made<Parameter> {
        let name = &self.name;
        self.with_setters(match (&self.place, &self.source) {
            (spec::Place::Path, spec::Source::Attribute(at)) => make!(Parameter::path(name, at)),
            (spec::Place::Query, spec::Source::Attribute(at)) => make!(Parameter::query(name, at)),
            (place, source) => make!(Parameter::new(place, name, source)),
        })
    }
}

fn separator(parameter: &spec::Parameter, mut made: Made<Parameter>) -> Made<Parameter> {
    set!(made.separator(&parameter.separator));
    made
}

impl Fact for spec::Part {
    type Value = Part;

    fn made(&self) -> Made<Part> {
        self.with_setters(make!(Part::new(&self.name, &self.kind)))
    }
}

impl Fact for spec::Constant {
    type Value = Constant;

    fn made(&self) -> Made<Constant> {
        pair(&self.at, &self.value)
    }
}

impl Fact for spec::Move {
    type Value = Move;

    fn made(&self) -> Made<Move> {
        pair(&self.from, &self.to)
    }
}
