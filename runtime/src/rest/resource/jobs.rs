//! The jobs of a resource's writes, and learning from one what it made.

use serde_json::Value as Json;

use super::engine::{Engine, Work};
use crate::provider::Result;
use crate::rest::client::url;
use crate::rest::jobs::Jobs;
use crate::rest::progress::job_body;
use crate::rest::table::{Operation, Place, Source};
use crate::rest::{Request, Response, wire};
use crate::value::Value;

const ALSO_IN_JOBS: [&str; 7] = [
    "id",
    "name",
    "description",
    "type",
    "kind",
    "state",
    "status",
];

impl Engine<'_> {
    pub fn jobs(&self) -> Jobs<'_> {
        Jobs {
            client: self.caller.client,
            declared: self.table.job.as_ref(),
            subject: self.table.name,
            is_object: Box::new(|link| self.key_in_url(link).is_some()),
            shows_object: Box::new(|body| self.is_whole_object(body)),
        }
    }

    /// Whether a body has only this resource's properties, and among them an argument that a job would not have.
    fn is_whole_object(&self, body: &Json) -> bool {
        let mut names = body.as_object().into_iter().flat_map(|all| all.keys());
        let mut arguments = self.shown_arguments().map(|argument| argument.field);
        names.all(|name| wire::declares(self.table.fields, name))
            && arguments.any(|field| {
                !ALSO_IN_JOBS.contains(&field.name) && !wire::property(field, body).is_null()
            })
    }

    /// Waits for the job of an update or delete.
    pub async fn await_write(&self, request: &Request, response: &Response) -> Result<Work> {
        let Some(jobs) = self.jobs().started(request, response)? else {
            return Ok(Work::after(response));
        };
        Ok(
            match self.jobs().finish(&jobs, response).await??.is_success() {
                true => Work::Done,
                false => Work::Unseen,
            },
        )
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
        // An attach makes nothing, and its job names the parent as well as the member.
        if self.table.attachment.is_some() {
            return None;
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
                name,
                name.rsplit('_').next().unwrap_or(name),
                "resource",
                "target",
                "result",
                "response",
                "entity",
                "object",
                "reference",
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
                p.place == Place::Path
                    && p.pattern.is_none()
                    && p.source == Source::Attribute(self.table.key)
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
        let mut poll = Request::to(
            "GET",
            job,
            format!("Polling the job that creates the {}", self.table.name),
        );
        let own = self.table.create.and_then(|create| create.job);
        let status = (own.or(self.table.job.as_ref())).and_then(|job| job.status.as_ref());
        if let Some(create) = &self.table.create {
            let declared = own.or(self.table.job.as_ref()).and_then(|job| job.server);
            poll.server = declared.or(create.server);
            poll.set_header("accept", create.accept);
        }
        let outcome = self.jobs().poll(&poll, status, None).await.map_err(|error| {
            error.detail("The object may exist, so it stays in state. If the job created nothing, remove the resource from state.")
        })?;
        let Ok(response) = outcome else {
            return Ok(false);
        };
        let key = self.key_from_job(&response).ok_or_else(|| self.keyless())?;
        *state = self.addressed(state, Some(&key));
        Ok(true)
    }
}
