//! What a write must wait for: a status that passes, or a job that the document does not show.

use std::time::{Duration, Instant};

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::making::Specimen;
use super::shape;
use super::subject::{Subject, at};
use super::tap::Exchange;
use crate::base::words::{Words, is_same_name};
use crate::infer::jobs::can_poll;
use crate::infer::vocabulary::{BEING_MADE, FAILED, JOB_ID, NOT_YET, STATUS, WORK};
use crate::openapi::normalise::Method;
use crate::resolve::resolver::paths::spelled;
use crate::spec::Names;

const PAUSE: Duration = Duration::from_millis(250);
/// How long a status is watched. One such as `pending` may be waiting for a person.
const WHILE_MADE: Duration = Duration::from_secs(600);
const WHILE_PENDING: Duration = Duration::from_secs(15);

/// Where an object has a status that is one of `words`, at its top or one level down, and which.
pub fn status_among(object: &Json, words: &[Words]) -> Option<(Names, String)> {
    let mut holders = shape::objects(object).into_iter();
    holders.find_map(|(way, holder)| {
        holder.as_object()?.iter().find_map(|(name, value)| {
            let text = value
                .as_str()
                .filter(|_| way.len() < 2 && STATUS.ends(name))?;
            let place = [&way[..], std::slice::from_ref(name)].concat();
            (words.iter().any(|own| own.is(text))).then(|| (place, text.to_owned()))
        })
    })
}

/// Waits for a new object to leave a status such as `creating`, and learns what it becomes.
pub fn learn_status(subject: &mut Subject, specimen: &mut Specimen) -> Result<(), String> {
    let passing = |object: &Json| status_among(object, &[BEING_MADE, NOT_YET]);
    let resource = subject.resource();
    if resource.wait.is_some() || resource.job.is_some() {
        return Ok(());
    }
    // A quick server is done by the first read, and only the create's answer shows the status.
    let envelope = resource
        .create
        .iter()
        .flat_map(|own| &own.response_envelope);
    let born = at(&specimen.made.answer, &envelope.cloned().collect::<Names>());
    let shown = shape::object(subject, &specimen.sight);
    let Some((place, first)) = passing(born).or(passing(shown)) else {
        return Ok(());
    };
    let (started, mut pending) = (Instant::now(), IndexSet::from([first]));
    while let Some((_, status)) = passing(shape::object(subject, &specimen.sight)) {
        let patience = match NOT_YET.is(&status) {
            true => WHILE_PENDING,
            false => WHILE_MADE,
        };
        if started.elapsed() > patience {
            return Ok(());
        }
        pending.insert(status);
        std::thread::sleep(PAUSE.max(started.elapsed() / 4));
        specimen.sight = subject.look(&specimen.id);
        if specimen.sight.state.is_null() {
            let error = specimen.sight.error.clone();
            return Err(error.unwrap_or("it vanished while it was being made".into()));
        }
    }
    let Some(done) = at(shape::object(subject, &specimen.sight), &place).as_str() else {
        return Ok(());
    };
    if FAILED.is(done) {
        return Err(format!(
            "the server failed to make it: its status is `{done}`"
        ));
    }
    let in_same_case = |word: &str| match done.chars().filter(char::is_ascii_uppercase).count() {
        0 => word.to_owned(),
        1 => word[..1].to_uppercase() + &word[1..],
        _ => word.to_uppercase(),
    };
    let failed = ["failed", "error"].map(in_same_case);
    let pending = Vec::from_iter(pending);
    let wait = json!({"at": spelled(&place), "done": [done], "failed": failed, "pending": pending});
    subject.learn("wait", wait, "a new object passes through these statuses");
    subject.reload()
}

/// Proposes the job that a create's answer names. The next create shows whether that is right.
pub fn propose_job(subject: &mut Subject, made: &Exchange) -> Result<bool, String> {
    let (api, resource) = (subject.lab.api, subject.resource());
    let create = resource.create.as_ref().map(ToString::to_string);
    let mut operations = api.operations.iter();
    let write = operations.find(|own| Some(own.to_string()) == create);
    let Some(write) = write.filter(|_| resource.job.is_none() && made.location.is_none()) else {
        return Ok(false);
    };
    let is_accepted = made.status == Some(202);
    let found = WORK.0.iter().find_map(|word| {
        let is_attribute = |name: &String| {
            let mut attributes = resource.attributes.iter();
            attributes.any(|own| own.wire_name() == name)
        };
        let id = job_id(&made.answer, word).filter(|id| is_accepted || !is_attribute(&id[0]))?;
        let read = api.operations.iter().find(|get| {
            get.method == Method::Get
                && get.route.own_parameter().is_some()
                && Words(std::slice::from_ref(word)).occurs_in(get.route.last_literal())
                && can_poll(write, get)
        })?;
        Some(json!({"read": read.to_string(), "id": spelled(&id), "always": !is_accepted}))
    });
    let Some(job) = found else {
        return Ok(false);
    };
    subject.learn(
        "job",
        job,
        "a create's answer names a job, which this reads",
    );
    subject.reload().map(|()| true)
}

/// Forgets a proposed job that the engine could not follow, although the object was made.
pub fn confirm_job(subject: &mut Subject, specimen: &mut Specimen) -> Result<(), String> {
    if specimen.created.is_none() {
        subject.facts.remove("job");
        specimen.created = Some(specimen.sight.object.clone());
    }
    subject.reload()
}

/// The place of `task_id` or `task.id`, for the word `task`.
fn job_id(answer: &Json, word: &str) -> Option<Names> {
    answer.as_object()?.iter().find_map(|(name, value)| {
        let is_scalar = value.is_string() || value.is_number();
        if is_scalar && is_same_name(name, &format!("{word}_id")) {
            return Some(vec![name.clone()]);
        }
        let id = JOB_ID.iter().find(|id| value.get(id).is_some())?;
        is_same_name(name, word).then(|| vec![name.clone(), id.to_owned()])
    })
}
