//! Writes that the server finishes later: finding the job, polling it, and learning what it made.

use serde_json::Value as Json;

use super::Engine;
use crate::provider::{Error, Result};
use crate::rest::client::retry::backoff;
use crate::rest::client::url;
use crate::rest::table::{Operation, Place, Source, Status};
use crate::rest::{Request, Response, wire};
use crate::value::Value;

const JOB_HEADERS: [&str; 4] = [
    "operation-location",
    "azure-asyncoperation",
    "location",
    "content-location",
];
const STATUS_NAMES: [&str; 5] = [
    "status",
    "state",
    "phase",
    "provisioningState",
    "provisioning_state",
];
const DONE: [&str; 14] = [
    "succeeded",
    "success",
    "successful",
    "completed",
    "complete",
    "done",
    "finished",
    "ok",
    "ready",
    "active",
    "available",
    "created",
    "updated",
    "deleted",
];
const FAILED: [&str; 9] = [
    "failed",
    "failure",
    "error",
    "errored",
    "canceled",
    "cancelled",
    "aborted",
    "rejected",
    "timedout",
];
/// For an object rather than a job, any status but these is an end: "running" is what it is for.
const UNDER_WAY: [&str; 12] = [
    "pending",
    "queued",
    "accepted",
    "new",
    "creating",
    "provisioning",
    "updating",
    "starting",
    "initializing",
    "inprogress",
    "processing",
    "building",
];

pub enum Progress {
    Running,
    Done,
    Failed(String),
    /// A status that says none of these.
    Other,
}

/// What a job or an object says about itself, if anything.
pub fn progress(json: &Json, declared: Option<&Status>) -> Option<Progress> {
    if let Some(Status { at, done, failed }) = declared {
        let status = wire::text(wire::at(json, at)).unwrap_or_default();
        return Some(match &*status {
            word if done.contains(&word) => Progress::Done,
            word if failed.contains(&word) => Progress::Failed(status),
            _ => Progress::Running,
        });
    }
    let has_error = !wire::is_blank(&json["error"]) && json["error"] != false;
    match json["done"].as_bool() {
        Some(false) => return Some(Progress::Running),
        Some(true) if has_error => return Some(Progress::Failed("error".into())),
        Some(true) => return Some(Progress::Done),
        None => {}
    }
    let status = STATUS_NAMES.iter().find_map(|name| json[name].as_str())?;
    let word: String = status
        .chars()
        .filter(char::is_ascii_alphabetic)
        .collect::<String>()
        .to_lowercase();
    Some(match &*word {
        word if FAILED.contains(&word) || DONE.contains(&word) && has_error => {
            Progress::Failed(status.to_owned())
        }
        word if DONE.contains(&word) => Progress::Done,
        word if UNDER_WAY.contains(&word) => Progress::Running,
        _ => Progress::Other,
    })
}

/// A job's properties, which may be in an envelope of their own.
fn job_body(body: &Json) -> &Json {
    let own = progress(body, None).map(|_| body);
    let inner = ["job", "task", "operation", "action", "data"]
        .iter()
        .map(|name| &body[name]);
    own.or_else(|| {
        inner
            .into_iter()
            .find(|inner| progress(inner, None).is_some())
    })
    .unwrap_or(body)
}

impl Engine<'_> {
    /// The request that polls the job which `response` names, if it names one.
    pub fn job_request(&self, request: &Request, response: &Response) -> Result<Option<Request>> {
        let declared = self.table.job.as_ref();
        if response.status() != 202 && !declared.is_some_and(|job| job.always) {
            return Ok(None);
        }
        let body = response.json().unwrap_or_default();
        let job = job_body(&body);
        let in_body = [
            "status_url",
            "statusUrl",
            "monitor",
            "selfLink",
            "href",
            "self",
        ]
        .into_iter()
        .filter_map(|name| job[name].as_str());
        let mut links = JOB_HEADERS
            .into_iter()
            .filter_map(|name| response.header(name))
            .chain(in_body);
        let is_object = |link: &str| {
            self.key_in_url(link).is_some() || url::resolve(&response.url, link) == response.url
        };
        let mut poll = links
            .find(|link| !is_object(link))
            .map(|link| request.follow(response, link));
        if let Some((job, id)) = declared
            .and_then(|job| Some((job, wire::text(wire::at(&body, job.id))?)))
            .filter(|_| poll.is_none())
        {
            let name = job.path.split(['{', '}']).nth(1).unwrap_or_default();
            poll = Some(Request::with_parameters("GET", job.path, &[(name, &id)])?);
        }
        Ok(poll.map(|mut poll| {
            poll.label = format!("Polling the job of {}", request.label);
            poll
        }))
    }

    /// Polls a job. The outer error leaves it running; the inner one says that it failed.
    pub async fn poll(
        &self,
        poll: &Request,
        accepted: Option<&Response>,
    ) -> Result<Result<Response>> {
        let declared = self.table.job.as_ref().and_then(|job| job.status.as_ref());
        let mut asked = accepted.and_then(Response::retry_after);
        for tries in 1.. {
            let floor = backoff(tries) / 8;
            let wait = asked.map_or_else(|| backoff(tries), |asked| asked.max(floor));
            self.caller
                .client
                .pause(wait, &format!("the job on the {}", self.table.name))
                .await?;
            let response = self.caller.client.exchange(poll.clone()).await?;
            // Servers forget finished jobs, and a delete's job may go with its object.
            if matches!(response.status(), 404 | 410) || self.key_in_url(&response.url).is_some() {
                return Ok(Ok(response));
            }
            let response = response.or_error()?;
            let body = response.json().unwrap_or_default();
            match progress(
                if declared.is_some() {
                    &body
                } else {
                    job_body(&body)
                },
                declared,
            ) {
                Some(Progress::Failed(status)) => {
                    let summary = format!(
                        "The job on the {} ended with the status {status:?}",
                        self.table.name
                    );
                    return Ok(Err(Error::new(summary).detail(response.message())));
                }
                Some(Progress::Done) => return Ok(Ok(response)),
                None if response.status() != 202 => return Ok(Ok(response)),
                _ => asked = response.retry_after(),
            }
        }
        Err(Error::new("The job never ended"))
    }

    /// Waits for the job of an update or delete. Says whether the server may still be busy.
    pub async fn await_write(&self, request: &Request, response: &Response) -> Result<bool> {
        match self.job_request(request, response)? {
            Some(poll) => Ok(!self.poll(&poll, Some(response)).await??.is_success()),
            None => Ok(response.status() == 202),
        }
    }

    /// The key of the object that a job's response names.
    pub fn key_from_job(&self, response: &Response) -> Option<String> {
        fn strings(json: &Json) -> Vec<&str> {
            let inner = json
                .as_array()
                .into_iter()
                .flatten()
                .chain(json.as_object().into_iter().flat_map(|o| o.values()));
            json.as_str()
                .into_iter()
                .chain(inner.flat_map(strings))
                .collect()
        }
        let body = response.json().unwrap_or_default();
        let mut links = [&*response.url]
            .into_iter()
            .chain(response.header("location"))
            .chain(strings(&body));
        links.find_map(|link| self.key_in_url(link)).or_else(|| {
            let (name, key) = (self.table.name, self.table.key.last()?);
            let squash = |text: &str| text.replace(['_', '-'], "").to_lowercase();
            let holders = [
                name, "resource", "target", "result", "response", "entity", "object",
            ]
            .map(squash);
            let mut properties = [&body, job_body(&body)]
                .into_iter()
                .filter_map(Json::as_object)
                .flatten();
            properties.find_map(|(property, value)| match squash(property) {
                property if holders.contains(&property) => {
                    self.key_in(&wire::decode(self.shape(), value, &mut Vec::new()))
                }
                property
                    if holders
                        .iter()
                        .any(|holder| property == format!("{holder}{}", squash(key))) =>
                {
                    wire::text(value)
                }
                _ => None,
            })
        })
    }

    /// The key in a URL of one of this resource's objects.
    pub fn key_in_url(&self, link: &str) -> Option<String> {
        let in_path = |operation: &Operation| {
            let is_key = |p: &&crate::rest::table::Parameter| {
                p.place == Place::Path && p.source == Source::Attribute(self.table.key)
            };
            url::parameter_in(
                link,
                operation.path,
                operation.parameters.iter().find(is_key)?.name,
            )
        };
        [&self.table.read, &self.table.delete]
            .into_iter()
            .flatten()
            .find_map(in_path)
    }

    /// Finishes the job of a create that was cut short, to learn the key. Says whether an object
    /// came of it.
    pub async fn resume_job(&mut self, state: &mut Value) -> Result<bool> {
        let Some(job) = self.private.job.take() else {
            return Ok(true);
        };
        let poll = Request::to(
            "GET",
            job,
            format!("Polling the job that creates the {}", self.table.name),
        );
        let Ok(response) = self.poll(&poll, None).await? else {
            return Ok(false);
        };
        let key = self.key_from_job(&response).ok_or_else(|| {
            self.keyless()
                .detail("Remove the resource from state first.")
        })?;
        *state = self.addressed(state, Some(&key));
        Ok(true)
    }
}
