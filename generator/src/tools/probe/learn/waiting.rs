//! What a write must wait for: a status that passes, or a job that the document does not show.

use std::time::{Duration, Instant};

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use crate::base::words::{Words, is_same_name};
use crate::infer::jobs::can_poll;
use crate::infer::vocabulary::{BEING_MADE, FAILED, JOB_ID, NOT_YET, WORK};
use crate::openapi::normalise::Method;
use crate::resolve::resolver::paths::spelled;
use crate::spec::Names;
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::guard::PATIENCE_WHEN_BUSY;
use crate::tools::probe::engine::json::{at, properties, status_among};
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::objects::object::ProbeObject;

const PAUSE: Duration = Duration::from_millis(250);
/// A status such as `pending` may be waiting for a person.
const PATIENCE_WHEN_PENDING: Duration = Duration::from_secs(15);

/// Waits for a new object to leave a status such as `creating`, and learns what it becomes.
pub fn learn_status(driver: &mut Driver, object: &mut ProbeObject) -> Attempt<()> {
    let passing = |shown: &Json| status_among(shown, &[BEING_MADE, NOT_YET]);
    let resource = driver.resource();
    let is_known = resource.wait.is_some() || resource.job.is_some();
    // A quick server is done by the first read, and only the create's response shows the status.
    let create = resource.create.as_ref().zip(object.create.as_ref());
    let answered = create.and_then(|(call, sent)| passing(at(&sent.body, &call.response_envelope)));
    let Some((path, first)) = answered.or(passing(&object.snapshot.shown)) else {
        return Ok(());
    };
    let (started, mut pending) = (Instant::now(), IndexSet::from([first]));
    while let Some((_, status)) = passing(&object.snapshot.shown) {
        if NOT_YET.is(&status) && started.elapsed() > PATIENCE_WHEN_PENDING {
            return Ok(());
        }
        // The engine may have waited already.
        if object
            .create
            .as_ref()
            .map_or(started, |create| create.sent_at)
            .elapsed()
            > PATIENCE_WHEN_BUSY
        {
            return Err(format!(
                "the object's status is still `{status}`, and the probe has stopped waiting"
            )
            .into());
        }
        pending.insert(status);
        std::thread::sleep(PAUSE.max(started.elapsed() / 4));
        object.refresh(driver)?;
    }
    let Some(done) = at(&object.snapshot.shown, &path).as_str() else {
        return Ok(());
    };
    if FAILED.is(done) {
        return Err(
            format!("the server failed to create the object: its status is `{done}`").into(),
        );
    }
    let in_same_case = |word: &str| match done.chars().filter(char::is_ascii_uppercase).count() {
        0 => word.to_owned(),
        1 => word[..1].to_uppercase() + &word[1..],
        _ => word.to_uppercase(),
    };
    let (failed, pending) = (
        ["failed", "error"].map(in_same_case),
        Vec::from_iter(pending),
    );
    let wait = json!({"at": spelled(&path), "done": [done], "failed": failed, "pending": pending});
    if !is_known && driver.context.is_api_place(&path) {
        driver.learn("wait", wait, "a new object passed through these statuses");
    }
    object.sync(driver)
}

/// Proposes the job that a create's response names. The next create shows whether that is right.
pub fn propose_job(driver: &mut Driver, object: &ProbeObject) -> Option<()> {
    let (api, resource, sent) = (
        driver.context.api,
        driver.resource(),
        object.create.as_ref()?,
    );
    let create = driver.context.operation(resource.create.as_ref()?);
    let create = create.filter(|_| resource.job.is_none() && sent.location.is_none())?;
    let is_accepted = sent.status == Some(202);
    let job = WORK.0.iter().find_map(|word| {
        let id = job_id(&sent.body, word);
        let id = id.filter(|id| is_accepted || driver.attribute_shown_as(&id[0]).is_none())?;
        let read = api.operations.iter().find(|read| {
            read.method == Method::Get
                && read.route.own_parameter().is_some()
                && Words(std::slice::from_ref(word)).occurs_in(read.route.last_literal())
                && can_poll(create, read)
        })?;
        Some(json!({"read": read.to_string(), "id": spelled(&id), "always": !is_accepted}))
    })?;
    driver.learn(
        "job",
        job,
        "the create response identified a job, which this operation read",
    );
    Some(())
}

/// The place of `task_id` or `task.id`, for the word `task`.
fn job_id(body: &Json, word: &str) -> Option<Names> {
    properties(body).find_map(|(name, value)| {
        let is_scalar = value.is_string() || value.is_number();
        if is_scalar && is_same_name(name, &format!("{word}_id")) {
            return Some(vec![name.clone()]);
        }
        let id = JOB_ID.iter().find(|id| value.get(id).is_some())?;
        is_same_name(name, word).then(|| vec![name.clone(), id.to_owned()])
    })
}
