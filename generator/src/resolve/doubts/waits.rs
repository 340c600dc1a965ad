//! Work that goes on after a write has answered, and that nothing waits for.

use super::review::Review;
use crate::infer::body::Body;
use crate::infer::doubts::subject::Subject;
use crate::infer::statuses;
use crate::infer::vocabulary::{BEING_CHANGED, BEING_MADE, JOB};
use crate::resolve::resolver::decision::{Doubt, Risk};

pub fn check(review: &Review) {
    let resource = review.resource;
    if resource.wait.is_some() || resource.job.is_some() || review.is_settled("wait") {
        return;
    }
    if let Some(doubt) = status(review).or_else(|| job(review)) {
        review.resolver.doubt(doubt);
    }
}

fn status(review: &Review) -> Option<Doubt> {
    // Nothing is made for an object that is always there.
    review.family.create?;
    let (api, views) = (review.api(), review.views);
    let with_work = statuses::of_server(api, views)
        .into_iter()
        .find_map(|states| {
            let is_work =
                |value: &&String| BEING_MADE.occurs_in(value) || BEING_CHANGED.occurs_in(value);
            let value = states.values.iter().find(is_work)?;
            Some((states.at.join("."), format!("can be `{value}`")))
        });
    let unlisted = || {
        let sign = "is described as showing work in progress, but lists no values";
        Some((statuses::unlisted(api, views)?.to_owned(), sign.to_owned()))
    };
    let (at, sign) = with_work.or_else(unlisted)?;
    Some(Doubt::new(
        Risk::Unawaited,
        format!(
            "`{at}` {sign}, and the provider does not wait for that status, so a create may end before the object is ready"
        ),
        format!(
            "add `wait: {{ at: {at}, done: [VALUE], failed: [VALUE] }}`, or else `wait: {{ at: none }}`"
        ),
    ))
}

/// A property of the create's response that names a job, and that the object itself does not have.
fn job(review: &Review) -> Option<Doubt> {
    let (api, create) = (review.api(), review.family.create?);
    if review.is_settled("job") || JOB.is(&review.noun()) {
        return None;
    }
    let is_the_objects = |name: &str| {
        let mut views = [&review.views.read, &review.views.create]
            .into_iter()
            .flatten();
        views.any(|view| view.property(api, name).is_some())
    };
    let name = Body::response(api, create)?
        .child_names()
        .find(|name| JOB.is(Subject::of(name, "").last_word()) && !is_the_objects(name))?;
    let doubt = Doubt::new(
        Risk::Unawaited,
        format!(
            "the response of `{create}` identifies a job in `{name}`, and the provider does not wait for that job"
        ),
        "add `job: { read: \"GET PATH\", id: PLACE }` with the operation that reads the job, or else `job: { read: none }`",
    );
    Some(doubt.caused_by(name))
}
