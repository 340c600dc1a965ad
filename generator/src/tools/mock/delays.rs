//! Work that the server finishes later. Each takes two looks, so that a client has to wait for it.

use std::collections::{HashMap, HashSet};

use serde_json::{Value as Json, json};

use super::Refusal;
use super::routes::Call;
use super::view::{self, at, put};
use crate::infer::parameters::fill::in_path;
use crate::openapi::normalise::{Api, Method};
use crate::spec::{Gone, Job, Place, Resource, Spec, plain_text};

/// Where a held object keeps its phase. No attribute has this name, so it is never shown.
const PHASE: &str = " phase";
const STARTING: &str = "starting";
const GOING: &str = "going";

pub fn start(resource: &Resource, held: &mut Json) {
    if (resource.wait.as_ref()).is_some_and(|wait| !wait.pending.is_empty()) {
        held[PHASE] = STARTING.into();
    }
}

/// Says whether a deleted object stays for one more read.
pub fn linger(resource: &Resource, held: &mut Json) -> bool {
    let is_read_alone = (resource.read.as_ref()).is_some_and(|read| read.paging.is_none());
    let lingers = resource.wait_until_gone && is_read_alone && !is_going(held);
    if lingers {
        held[PHASE] = GOING.into();
    }
    lingers
}

pub fn is_going(held: &Json) -> bool {
    held[PHASE] == GOING
}

pub fn require_ready(resource: &Resource, held: &Json) -> Result<(), Refusal> {
    match held[PHASE] == STARTING {
        true => Err((409, format!("this {} is not ready yet", resource.name))),
        false => Ok(()),
    }
}

/// The object as a read finds it. The next one finds it ready.
pub fn look(held: &mut Json) -> Json {
    let seen = held.clone();
    if held[PHASE] == STARTING {
        held[PHASE] = Json::Null;
    }
    seen
}

/// Gives an object the status of its phase, and takes away any made-up mark of deletion.
pub fn show_phase(resource: &Resource, held: &Json, shown: &mut Json) {
    for sign in &resource.gone {
        match sign {
            Gone::Set(place) if !at(shown, place).is_null() => put(shown, place, Json::Null),
            Gone::Field { at: place, is } if plain_text(at(shown, place)) == *is => {
                put(shown, place, Json::Null);
            }
            _ => {}
        }
    }
    if let Some(wait) = &resource.wait {
        let pending = wait.pending.first().filter(|_| held[PHASE] == STARTING);
        put(shown, &wait.at, json!(pending.or(wait.done.first())));
    }
}

#[derive(Default)]
pub struct Jobs {
    /// Those that have been asked about once.
    asked: HashSet<Vec<String>>,
    /// By the id of a create's job, the key of what it makes.
    making: HashMap<String, Json>,
}

impl Jobs {
    /// Gives the job in a create's answer an id of its own, as several may run at once.
    pub fn start<'d>(&mut self, api: &'d Api<'d>, job: &Job, key: &Json, answer: &mut Json) {
        let get =
            (api.operations.iter()).find(|get| get.method == Method::Get && get.path == job.path);
        let Some(parameter) = get.and_then(|get| in_path(get).next_back()) else {
            return;
        };
        let (schema, earlier) = (api.schema(&parameter.schema), self.making.len());
        let id = match at(answer, &job.id) {
            Json::Number(_) => json!(earlier + 1),
            Json::String(_) if job.id_pattern.is_some() => json!((earlier + 1).to_string()),
            Json::String(_) => view::text_id(api, &schema, earlier as u64 + 1, earlier),
            _ => return,
        };
        self.making.insert(plain_text(&id), key.clone());
        put(answer, &job.id, id);
    }

    /// The report on a job, if that is what `call` asks for. `newest` is the newest object's key.
    pub fn report(&mut self, spec: &Spec, call: &Call, newest: &Json) -> Option<Json> {
        let is_asked = |job: &&Job| call.operation.to_string() == format!("GET {}", job.path);
        let job = all_jobs(spec).find(is_asked)?;
        let own = call.operation.route.own_parameter();
        let made = own.and_then(|name| {
            self.making
                .get(call.value(Place::Path, name)?.rsplit('/').next()?)
        });
        let mut id: Vec<_> = call.values.values().cloned().collect();
        id.sort();
        let is_done = self.asked.remove(&id);
        if !is_done {
            self.asked.insert(id);
        }
        let word = if is_done { "succeeded" } else { "running" };
        let mut report = json!({ "status": word, "resource_id": made.unwrap_or(newest) });
        if let Some(status) = &job.status {
            // Such a job holds the object, whose key is the end of its name or all of it.
            if status.at == ["done"] {
                return Some(
                    json!({ "done": is_done, "response": { "name": made.unwrap_or(newest) } }),
                );
            }
            let values = if is_done {
                &status.done
            } else {
                &status.pending
            };
            let value = values.first().map_or(word, String::as_str);
            put(&mut report, &status.at, value.into());
        }
        Some(report)
    }
}

fn all_jobs(spec: &Spec) -> impl Iterator<Item = &Job> {
    let of_resources = spec.resources.iter().flat_map(|resource| {
        let extras = resource.extras.iter().map(|extra| &extra.write);
        let writes = [&resource.create, &resource.update, &resource.delete];
        let own = writes.into_iter().chain(extras).flatten();
        own.map(|write| &write.job).chain([&resource.job])
    });
    of_resources
        .chain(spec.actions.iter().map(|action| &action.job))
        .flatten()
}

/// Names the job in a write's answer, as the `documented` answer does.
pub fn name_job(job: &Job, documented: &Json, answer: &mut Json) {
    let id = at(documented, &job.id);
    if !id.is_null() && at(answer, &job.id).is_null() {
        put(answer, &job.id, id.clone());
    }
}

/// Takes out of a made-up answer whatever would make it the report of a failure.
pub fn calm(answer: &mut Json) {
    match answer {
        Json::Array(items) => items.iter_mut().for_each(calm),
        Json::Object(properties) => {
            properties.retain(|name, value| {
                let word = value.as_str().unwrap_or_default().to_lowercase();
                let is_failure = ["err", "fail", "cancel"]
                    .iter()
                    .any(|w| word.starts_with(w));
                !name.to_lowercase().starts_with("err") && !is_failure
            });
            for (name, value) in properties {
                match &**name {
                    "success" | "ok" if value.is_boolean() => *value = true.into(),
                    _ => calm(value),
                }
            }
        }
        _ => {}
    }
}
