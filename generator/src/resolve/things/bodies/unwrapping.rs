//! Where each of a resource's bodies holds its object.

use super::files;
use crate::facts::config::ResourceConfig;
use crate::infer::body::{Body, Envelope, Step};
use crate::infer::envelopes;
use crate::infer::family::{Family, Op};
use crate::infer::operations::held;
use crate::infer::rule::Proposal;
use crate::infer::views::{self, Views};
use crate::openapi::normalise::Api;
use crate::resolve::attributes::inherited::StatedEnvelope;
use crate::resolve::published::calls::PublishedBody;
use crate::resolve::resolver::decision::{Decided, as_published};
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::{dotted, spelled};
use crate::resolve::resolver::stated::{Question, Stated};

pub struct Bodies<'d> {
    pub views: Views<'d>,
    /// The path to the object in the read's response, or to the list that is searched.
    pub read: Decided<Envelope>,
    /// The read has no schema, so its view has the request's.
    pub is_read_undocumented: bool,
    /// The update is a patch that names no properties, so its view has those of another body.
    pub is_update_assumed: bool,
    pub created: Answer<'d>,
    pub updated: Answer<'d>,
}

/// A write's response.
#[derive(Default)]
pub struct Answer<'d> {
    /// The object in it, if it is documented to hold that.
    pub object: Option<Body<'d>>,
    pub envelope: Envelope,
}

pub fn decide<'d>(stated: &Stated<'_, 'd, ResourceConfig>, family: &Family<'d>) -> Bodies<'d> {
    let api = stated.resolver.inputs.api;
    let shown = family.read.map(|read| read_body(stated, family, read));
    let read = shown.as_ref().and_then(|body| match family.search {
        true => body.value.element(api),
        false => Some(body.value.clone()).filter(|_| {
            family
                .read
                .is_some_and(|operation| operation.response.is_some())
        }),
    });
    let (create, update) = request_bodies(stated, family, &read);
    let unshown = family.read.filter(|_| !family.search).zip(shown.as_ref());
    let borrowed = unshown.and_then(|(operation, shown)| {
        let inference = &stated.resolver.inputs.inference;
        views::like_request(inference, operation, &shown.value, create.as_ref()?)
    });
    let is_read_undocumented = borrowed.is_some();
    if let Some(borrowed) = &borrowed {
        stated.remark("response", borrowed.with("as the create's request"));
    }
    let is_update_assumed = family.update.is_some_and(|update| {
        let inference = &stated.resolver.inputs.inference;
        views::patched(inference, update, [&None, &None]).is_some()
    });
    let views = Views {
        read: borrowed.map(|proposal| proposal.value).or(read),
        create,
        update,
    };
    let read = match shown {
        Some(body) => body.map(|body| body.envelope),
        None => Decided::absent(Vec::new()),
    };
    // An envelope that is stated for responses holds for those of writes too.
    let usual = Some(&read).filter(|decided| decided.origin.is_fact() && !family.search);
    let answer = |write: Option<Op<'d>>, key, pick: fn(&ResourceConfig) -> &Option<String>| {
        let write = write?;
        let question = stated.about(key, |config| pick(config).clone());
        let question = question.implied(
            usual
                .cloned()
                .map(|decided| decided.map(|way| spelled(&way))),
        );
        let published = PublishedBody::response(stated.resolver, "create", write);
        let question = keeping(question, published.filter(|_| family.create == Some(write)));
        Some(answer(stated, question, family, &views, write))
    };
    let created = answer(family.create, "create_response_envelope", |config| {
        &config.create_response_envelope
    });
    let updated = answer(family.update, "update_response_envelope", |config| {
        &config.update_response_envelope
    });
    Bodies {
        created: created.unwrap_or_default(),
        updated: updated.unwrap_or_default(),
        views,
        read,
        is_read_undocumented,
        is_update_assumed,
    }
}

impl Bodies<'_> {
    /// The read's envelope, if it is stated and so holds for other reads of the same objects.
    pub fn stated_envelope<'d>(&self, api: &Api<'d>, read: Op<'d>) -> Option<StatedEnvelope> {
        let whole = Body::response(api, read).unwrap_or_default();
        self.read.overrides.then(|| StatedEnvelope {
            envelope: self.read.value.clone(),
            origin: self.read.origin.clone(),
            read: Some(read.to_string()),
            is_undocumented: whole.at(api, &self.read.value).is_none(),
        })
    }
}

/// Keeps the published envelope against any that would lose attributes.
pub fn keeping<'q, 'd, C>(
    question: Question<'q, 'd, C, String>,
    published: Option<PublishedBody<'q, 'd>>,
) -> Question<'q, 'd, C, String> {
    let Some(body) = published else {
        return question;
    };
    question.published_if(Some(spelled(&body.envelope())), move |other| {
        body.loses_attributes_at(&dotted(other.map_or("", String::as_str)))
    })
}

/// Decides an envelope, and gives the part of `whole` that it leads to.
pub fn unwrap<'d, C>(
    api: &Api<'d>,
    question: Question<'_, 'd, C, String>,
    whole: Body<'d>,
    proposal: Option<Proposal<Body<'d>>>,
) -> Decided<Body<'d>> {
    let way = proposal
        .as_ref()
        .map(|proposal| proposal.with(spelled(&proposal.value.envelope)));
    let decided = question
        .check(|path| check(api, &whole, path))
        .or_absent(way, String::new());
    let overrides = decided.overrides;
    decided.map(|path| match proposal {
        Some(proposal) if !overrides => proposal.value,
        // The document may describe the object and leave out what the server wraps it in.
        _ => whole
            .at(api, &envelope(&path))
            .unwrap_or_else(|| whole.within(envelope(&path))),
    })
}

pub fn envelope(path: &str) -> Envelope {
    dotted(path).into_iter().map(Step::from).collect()
}

/// An envelope that the document lacks is accepted, unless it is one letter away from a property.
fn check<'d>(api: &Api<'d>, whole: &Body<'d>, path: &str) -> Result<(), Fault> {
    let steps = envelope(path);
    let Some(first) = steps.first().filter(|_| whole.at(api, &steps).is_none()) else {
        return Ok(());
    };
    let known = api.all_properties(&whole.schema);
    let is_near = |name: &&&str| strsim::damerau_levenshtein(first.as_str(), name) == 1;
    match known.keys().find(is_near) {
        Some(near) => Err(Fault::new(
            format!("the body has nothing at `{path}`"),
            format!("did you mean `{near}`?"),
        )),
        None => Ok(()),
    }
}

fn read_body<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    read: Op<'d>,
) -> Decided<Body<'d>> {
    let inference = &stated.resolver.inputs.inference;
    let api = inference.api;
    let writes = [family.create, family.update].into_iter().flatten();
    let request = writes
        .into_iter()
        .find_map(|write| Body::request(api, write));
    let proposal = match family.search {
        true if family.is_held && !family.is_attachment => held::rows(inference, family, read),
        true => envelopes::list(inference, read),
        false => views::read(inference, read, request.as_ref(), family.noun()),
    };
    let question = stated.about("response_envelope", |config| {
        config.response_envelope.clone()
    });
    unwrap(
        api,
        keeping(
            question,
            PublishedBody::response(stated.resolver, "read", read),
        ),
        Body::response(api, read).unwrap_or_default(),
        proposal,
    )
}

/// The object in the create's request, and in the update's.
fn request_bodies<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    read: &Option<Body<'d>>,
) -> (Option<Body<'d>>, Option<Body<'d>>) {
    let inference = &stated.resolver.inputs.inference;
    let api = inference.api;
    let decide = |write: Op<'d>, key, pick: fn(&ResourceConfig) -> Option<&String>| {
        let whole = Body::request(api, write)?;
        let proposal = views::request(inference, write, read.as_ref(), family.noun());
        let question = stated.about(key, |config| pick(config).cloned());
        let role = if family.create == Some(write) {
            "create"
        } else {
            "update"
        };
        let published = PublishedBody::request(stated.resolver, role, write);
        let union = (published.as_ref().zip(proposal.as_ref()))
            .and_then(|(published, proposal)| published.union_around(&proposal.value));
        if union.is_some() {
            (stated.resolver).hold_back(format!("one variant of the body of `{write}`"));
        }
        let (question, proposal) = (
            keeping(question, published),
            union.map(as_published).or(proposal),
        );
        let body = unwrap(api, question, whole, proposal).value;
        Some(files::mark(stated, family, write, body))
    };
    let patch = |create: &Option<Body<'d>>| {
        let patch = views::patched(inference, family.update?, [create, read])?;
        stated.remark("update_request_envelope", patch.with(""));
        Some(patch.value)
    };
    if family.create == family.update {
        let both = patch(&None).or_else(|| {
            decide(family.create?, "request_envelope", |config| {
                config.request_envelope.as_ref()
            })
        });
        return (both.clone(), both);
    }
    let create = family.create.and_then(|create| {
        decide(create, "request_envelope", |config| {
            config.request_envelope.as_ref()
        })
    });
    let update = patch(&create).or_else(|| {
        let update = family
            .update
            .filter(|operation| operation.request.is_some())?;
        stated.about("request_envelope", |config| {
            config.request_envelope.as_ref()
        });
        decide(update, "update_request_envelope", |config| {
            config
                .update_request_envelope
                .as_ref()
                .or(config.request_envelope.as_ref())
        })
    });
    (create, update)
}

fn answer<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    question: Question<'_, 'd, ResourceConfig, String>,
    family: &Family<'d>,
    views: &Views<'d>,
    write: Op<'d>,
) -> Answer<'d> {
    let inference = &stated.resolver.inputs.inference;
    let written = views.written(inference, write);
    let read = views.read.as_ref().filter(|_| !family.search);
    let like_read = read.and_then(|read| views::like_read(inference, write, read));
    let proposal = like_read.or(written.clone());
    let way = proposal.map(|proposal| proposal.with(spelled(&proposal.value.envelope)));
    let decided = question.or_absent(way, String::new());
    let envelope = envelope(&decided.value);
    let whole = Body::response(inference.api, write).filter(|_| decided.overrides);
    let there = whole.and_then(|whole| whole.at(inference.api, &envelope));
    let there = there.filter(|body| body.is_object() && !envelope.is_empty());
    Answer {
        object: there.or(written.map(|proposal| proposal.value)),
        envelope,
    }
}
