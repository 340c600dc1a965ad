//! Work that the server finishes later: finding its jobs, and polling them.

use serde_json::Value as Json;

use super::answer::Expected;
use super::client::url;
use super::progress::{self, Progress, job_body, progress};
use super::table::{Job, Status};
use super::waiting::Waiting;
use super::{Client, Request, Response, wire};
use crate::provider::{Error, Result};

/// These name a job whatever the status code.
const JOB_HEADERS: [&str; 2] = ["operation-location", "azure-asyncoperation"];
/// These, and the links, name one only in an answer that is about the job.
const PLAIN_HEADERS: [&str; 2] = ["location", "content-location"];
const LINKS: [&str; 6] = [
    "status_url",
    "statusUrl",
    "monitor",
    "selfLink",
    "href",
    "self",
];
const OWN_IDS: [&str; 3] = ["id", "uuid", "name"];
/// A new job may not be readable at once, so this many polls must miss it.
const MISSES: u32 = 3;

/// Follows the jobs of one resource or action.
pub struct Jobs<'a> {
    pub client: Client<'a>,
    pub declared: Option<&'static Job>,
    /// What messages call the thing being worked on.
    pub subject: &'a str,
    /// Whether a URL is that of an object, and so of no job.
    pub is_object: Box<dyn Fn(&str) -> bool + Send + Sync + 'a>,
    /// Whether a body is an object, and so no job's report.
    pub shows_object: Box<dyn Fn(&Json) -> bool + Send + Sync + 'a>,
}

/// The jobs that one write started.
pub struct Started {
    pub first: Request,
    others: Vec<Request>,
    status: Option<&'static Status>,
    /// The write's answer is about the job. Otherwise the job is only named beside the object.
    pub is_the_answer: bool,
}

impl Jobs<'_> {
    /// The jobs that `response` names, if any.
    pub fn started(&self, request: &Request, response: &Response) -> Result<Option<Started>> {
        let is_accepted = response.status() == 202;
        let own = request.operation.and_then(|operation| operation.job);
        let has_none = request.operation.is_some_and(|call| call.starts_no_job);
        let common = self.declared.filter(|_| !has_none);
        let declared = (own.or(common)).filter(|job| job.always || is_accepted);
        if !is_accepted
            && declared.is_none()
            && JOB_HEADERS.iter().all(|h| response.header(h).is_none())
        {
            return Ok(None);
        }
        let body = response.json().unwrap_or_default();
        let ids = declared.map_or(Vec::new(), |job| texts_at(&body, job.id));
        let envelope = request.operation.map_or(&[][..], |o| o.response_envelope);
        let returns_object = request.operation.is_some_and(|call| call.returns_object);
        let is_about_the_job = match declared.and_then(|job| job.id.split_last()) {
            Some((name, way)) if !ids.is_empty() => way == envelope && OWN_IDS.contains(name),
            _ => is_accepted,
        };

        let plain = PLAIN_HEADERS.iter().map(|name| response.header(name));
        let in_body = LINKS.iter().map(|name| job_body(&body)[name].as_str());
        let mut links = (JOB_HEADERS.iter().map(|name| response.header(name)))
            .chain(
                plain
                    .chain(in_body)
                    .filter(|_| is_about_the_job || is_accepted),
            )
            .flatten();
        let is_object = |link: &str| {
            (self.is_object)(link) || url::resolve(&response.url, link) == response.url
        };
        let polls = match (links.find(|link| !is_object(link)), declared) {
            (Some(link), _) => vec![request.follow(response, link)],
            (None, Some(job)) => {
                let polls = ids.iter().map(|id| by_id(job, id, request));
                polls.collect::<Result<_>>()?
            }
            (None, None) => Vec::new(),
        };
        let mut polls = polls.into_iter().map(|mut poll| {
            poll.label = format!("Polling the job of {}", request.label);
            poll
        });
        Ok(polls.next().map(|first| Started {
            first,
            others: polls.collect(),
            status: declared.and_then(|job| job.status.as_ref()),
            is_the_answer: is_about_the_job || !returns_object,
        }))
    }

    /// Polls each job to its end, and gives the first one's last report. The outer error leaves
    /// them running; the inner one says that one failed.
    pub async fn finish(&self, started: &Started, accepted: &Response) -> Result<Result<Response>> {
        let status = started.status;
        let mut outcome = self.poll(&started.first, status, Some(accepted)).await?;
        for poll in &started.others {
            if outcome.is_err() {
                break;
            }
            // One job that is not seen to succeed leaves the whole write unproved.
            let other = self.poll(poll, status, None).await?;
            if !other.as_ref().is_ok_and(Response::is_success) {
                outcome = other;
            }
        }
        let is_forgotten = outcome.as_ref().is_ok_and(Response::is_missing);
        Ok(match self.failure_in(accepted).filter(|_| is_forgotten) {
            Some(failure) => Err(failure),
            None => outcome,
        })
    }

    /// The failure of a job that an answer holds in an envelope of its own.
    pub fn failure_in(&self, response: &Response) -> Option<Error> {
        let body = response.json().ok()?;
        let mut jobs = progress::HOLDERS.iter().map(|name| &body[name]);
        jobs.find_map(|job| match progress(job, None)? {
            Progress::Failed(status) => Some(self.failure(&status, response)),
            _ => None,
        })
    }

    fn failure(&self, status: &str, report: &Response) -> Error {
        let subject = self.subject;
        Error::new(format!(
            "The job on the {subject} ended with the status {status:?}"
        ))
        .detail(report.message())
    }

    /// Polls one job, with the same two errors as `finish`.
    pub async fn poll(
        &self,
        poll: &Request,
        declared: Option<&Status>,
        accepted: Option<&Response>,
    ) -> Result<Result<Response>> {
        let expected = Expected {
            status: declared,
            ..Expected::JOB
        };
        let mut waiting = Waiting::new(self.client, format!("the job on the {}", self.subject));
        waiting.asked = accepted.and_then(Response::retry_after);
        let mut state = String::new();
        // A `Location` answers 202 while the work goes on. What it gives after that is the result.
        let is_location = declared.is_none()
            && accepted.is_some_and(|answer| {
                answer.header("location").is_some()
                    && JOB_HEADERS.iter().all(|name| answer.header(name).is_none())
            });
        let mut was_accepted = false;
        loop {
            waiting.pause(&state).await?;
            let response = self.client.exchange(poll.clone()).await?;
            let response = expected.judge(self.client, poll, response).await?;
            if response.is_missing() && state.is_empty() && waiting.tries < MISSES {
                continue;
            }
            // Servers forget finished jobs, and a delete's job may go with its object.
            if response.is_missing() || response.is_success() && (self.is_object)(&response.url) {
                return Ok(Ok(response));
            }
            let response = response.or_error()?;
            let body = response.json().unwrap_or_default();
            let job = declared.map_or_else(|| job_body(&body), |_| &body);
            let is_result = is_location
                && response.status() != 202
                && (was_accepted || (self.shows_object)(&body));
            was_accepted |= response.status() == 202;
            match progress(job, declared) {
                Some(Progress::Failed(status)) => return Ok(Err(self.failure(&status, &response))),
                Some(Progress::Done) if progress::has_error(progress::holder(job, declared)) => {
                    return Ok(Err(self.failure("error", &response)));
                }
                Some(Progress::Done) => return Ok(Ok(response)),
                Some(Progress::Other) if declared.is_some() => return Ok(Ok(response)),
                _ if is_result => return Ok(Ok(response)),
                None if response.status() != 202 => return Ok(Ok(response)),
                _ => waiting.asked = response.retry_after(),
            }
            state = progress::summary(job, declared);
        }
    }
}

/// The job's id goes into the last parameter. The others take what they had in the write.
fn by_id(job: &Job, id: &str, write: &Request) -> Result<Request> {
    let path = url::plain_template(job.path);
    let names: Vec<_> = path.split(['{', '}']).skip(1).step_by(2).collect();
    // An id may be the job's whole name, which is the end of its path.
    let start = path.rmatch_indices('/').nth(id.matches('/').count());
    let end = start
        .map(|(at, _)| &path[at..])
        .filter(|_| id.contains('/'));
    let value = |name: &str| {
        let named = end.and_then(|end| url::parameter_in(id, end, name));
        let text = match (job.id_pattern, Some(&name) == names.last()) {
            (Some(pattern), true) => return url::encode_segments(pattern, id),
            (None, true) => named.unwrap_or_else(|| id.to_owned()),
            (_, false) => {
                named.or_else(|| url::parameter_in(&write.url(), write.operation?.path, name))?
            }
        };
        Some(url::encode(&text))
    };
    let values: Vec<_> = (names.iter())
        .filter_map(|name| Some((*name, value(name)?)))
        .collect();
    let mut poll = Request::filled("GET", job.path, &values, None)?;
    poll.server = job.server;
    poll.security = write.security;
    if let Some(accept) = write.header("accept") {
        poll.set_header("accept", accept);
    }
    Ok(poll)
}

/// The text at a place, where `0` stands for every element of a list.
fn texts_at(json: &Json, names: &[&str]) -> Vec<String> {
    match (names, json) {
        ([], _) => Vec::from_iter(wire::text(json).filter(|text| !text.is_empty())),
        (["0", rest @ ..], Json::Array(items)) => {
            items.iter().flat_map(|item| texts_at(item, rest)).collect()
        }
        ([name, rest @ ..], _) => texts_at(&json[name], rest),
    }
}
