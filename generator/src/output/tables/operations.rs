//! Calls to the API as the runtime's `Operation`.

use tfsmith_runtime::rest::table::*;

use super::code::{Fact, Made, pair, slice};
use crate::spec::{self, Encoding};

same_variants! {
    Media { Json, Markup, Text }
    Place { Path, Query, Header, Cookie }
    Style { Plain, Label, Matrix, DeepObject, Json }
}

impl Fact for spec::Operation {
    type Value = Operation;

    fn made(&self) -> Made<Operation> {
        let Self {
            method,
            path,
            server,
            parameters,
            encoding,
            media,
            parts,
            request_envelope,
            sends,
            sends_only,
            member_at,
            moves,
            sets,
            partial,
            steps_at,
            step_ops,
            constants,
            undeclared,
            withheld,
            response_envelope,
            returns_only,
            returns_other,
            ok_if_existing,
            accept,
            answers,
            not_found,
            not_found_has,
            always_listed,
            paging,
            job,
            starts_no_job,
            security,
        } = self;
        let mut operation = make!(Operation::new(method, path));
        set!(operation.server(server.as_ref()));
        set!(operation.parameters(parameters));
        set!(operation.body(encoding.map(|encoding| body(encoding, media.as_deref(), parts))));
        call!(operation.parts(parts) if !parts.is_empty() && *encoding != Some(Encoding::Multipart));
        set!(operation.request_envelope(request_envelope));
        set!(operation.sends(sends));
        set!(operation.sends_only(sends_only.as_ref()));
        set!(operation.member_at(member_at));
        set!(operation.moves(moves));
        set!(operation.sets(sets.as_ref()));
        call!(operation.partial() if *partial);
        let is_patch = *encoding == Some(Encoding::JsonPatch);
        set!(operation.steps_as(media.as_ref().filter(|_| is_patch)));
        set!(operation.steps_at(steps_at));
        set!(operation.step_ops(step_ops));
        set!(operation.constants(constants));
        set!(operation.undeclared(undeclared.as_ref()));
        set!(operation.withheld(withheld));
        set!(operation.response_envelope(response_envelope));
        set!(operation.returns_only(returns_only.as_ref()));
        call!(operation.starts_no_job() if *starts_no_job);
        call!(operation.returns_other() if *returns_other);
        call!(operation.ok_if_existing() if *ok_if_existing);
        set!(operation.accept(accept.as_ref()));
        set!(operation.answers(answers.as_ref()));
        set!(operation.not_found(not_found.as_ref()));
        set!(operation.not_found_has(not_found_has));
        call!(operation.always_listed() if *always_listed);
        set!(operation.list(paging.as_ref()));
        set!(operation.job(job.as_ref().map(|job| job.made().reference())));
        set!(operation.security(security.as_ref()));
        operation
    }
}

fn body(encoding: Encoding, media: Option<&str>, parts: &[spec::Part]) -> Made<Body> {
    match (encoding, media) {
        (Encoding::Json, Some(media)) => make!(Body::Json(media)),
        (Encoding::Json, None) => make!(Body::JSON),
        (Encoding::MergePatch, _) => make!(Body::MergePatch),
        (Encoding::JsonPatch, _) => make!(Body::JsonPatch),
        (Encoding::Form, _) => make!(Body::Form),
        (Encoding::IndexedForm, _) => make!(Body::IndexedForm),
        (Encoding::Multipart, _) => make!(Body::Multipart(slice(parts.iter().map(Fact::made)))),
    }
}

impl Fact for spec::Part {
    type Value = Part;

    fn made(&self) -> Made<Part> {
        let Self { name, kind, media } = self;
        let kind = match kind {
            spec::PartKind::Plain => make!(PartKind::Plain),
            spec::PartKind::File => make!(PartKind::File),
            spec::PartKind::Json => make!(PartKind::Json),
            spec::PartKind::Joined(separator) => make!(PartKind::Joined(separator)),
            spec::PartKind::DeepObject => make!(PartKind::DeepObject),
            spec::PartKind::Exploded => make!(PartKind::Exploded),
        };
        let mut part = make!(Part::new(name, kind));
        set!(part.media(media.as_ref()));
        part
    }
}

impl Fact for spec::Constant {
    type Value = (Names, &'static str);

    fn made(&self) -> Made<Self::Value> {
        let Self { at, value } = self;
        pair(at, value)
    }
}

impl Fact for spec::Move {
    type Value = (Names, Names);

    fn made(&self) -> Made<Self::Value> {
        let Self { from, to } = self;
        pair(from, to)
    }
}

impl Fact for spec::Parameter {
    type Value = Parameter;

    fn made(&self) -> Made<Parameter> {
        let Self {
            name,
            place,
            source,
            separator,
            style,
            explode,
            allow_reserved,
        } = self;
        let mut parameter = match (place, source) {
            (spec::Place::Path, spec::Source::Attribute(at)) => make!(Parameter::path(name, at)),
            (spec::Place::Query, spec::Source::Attribute(at)) => make!(Parameter::query(name, at)),
            _ => make!(Parameter::new(place, name, source)),
        };
        set!(parameter.separator(separator.as_ref()));
        set!(parameter.style(style.as_ref()));
        call!(parameter.explode() if *explode);
        call!(parameter.allow_reserved() if *allow_reserved);
        parameter
    }
}

impl Fact for spec::Source {
    type Value = Source;

    fn made(&self) -> Made<Source> {
        match self {
            Self::Attribute(at) => make!(Source::Attribute(at)),
            Self::Constant(text) => make!(Source::Constant(text)),
            Self::EachOf(choices) => make!(Source::EachOf(choices)),
            Self::EntityTag => make!(Source::EntityTag),
            Self::IdempotencyKey => make!(Source::IdempotencyKey),
            Self::UpdateMask => make!(Source::UpdateMask),
        }
    }
}

impl Fact for spec::Paging {
    type Value = Paging;

    fn made(&self) -> Made<Paging> {
        match self {
            Self::LinkHeader => make!(Paging::LinkHeader),
            Self::NextUrl(at) => make!(Paging::NextUrl(at)),
            Self::Cursor { parameter, next } => make!(Paging::Cursor { parameter, next }),
            Self::After {
                parameter,
                property,
            } => make!(Paging::After {
                parameter,
                property
            }),
            Self::Page { parameter } => make!(Paging::Page { parameter }),
            Self::Offset { parameter } => make!(Paging::Offset { parameter }),
        }
    }
}
