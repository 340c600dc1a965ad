//! A status that passes through states, and what is waited for because of it.

use super::body::Body;
use super::family::Family;
use super::rule::{Inference, Proposal, Rule, rule};
use super::views::Views;
use super::vocabulary::{
    ABANDONED, ACTIVE, BEING_CHANGED, BEING_DELETED, BEING_MADE, DELETED, FAILED, FINISHED, HALTED,
    HOLDER, NOT_YET, SERVING, STATUS,
};
use crate::base::names::{snake, squash};
use crate::base::words::{Words, is_same_name};
use crate::openapi::normalise::{Api, Form};
use crate::spec::{Names, Status};

/// A status, and the values that the document lists for it.
pub struct States {
    pub at: Names,
    pub values: Vec<String>,
}

/// The status of a resource, which only the server sets.
struct Phases<'a, 'd> {
    family: &'a Family<'d>,
    states: States,
}

const WAIT: &[Rule<fn(&Phases) -> Option<Status>>] = &[
    rule!(
        made_in_steps,
        "one of its statuses says that the server is still making it"
    ),
    rule!(
        pending_on_the_server,
        "it starts as pending, and it is the server that ends that"
    ),
    rule!(
        changed_in_steps,
        "one of its statuses says that the server is still changing it"
    ),
];

const LINGERS: &[Rule<fn(&Phases) -> Option<bool>>] = &[rule!(
    deleted_in_steps,
    "one of its statuses says that the server is still deleting it"
)];

pub fn wait<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    views: &Views<'d>,
) -> Option<Proposal<Status>> {
    let mut all = phases(inference.api, family, views);
    all.find_map(|phases| inference.first(WAIT, |rule| rule(&phases)))
}

pub fn lingers<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    views: &Views<'d>,
) -> Option<Proposal<bool>> {
    let mut all = phases(inference.api, family, views);
    all.find_map(|phases| inference.first(LINGERS, |rule| rule(&phases)))
}

fn phases<'a, 'd>(
    api: &Api<'d>,
    family: &'a Family<'d>,
    views: &Views<'d>,
) -> impl Iterator<Item = Phases<'a, 'd>> + use<'a, 'd> {
    let all = of_server(api, views).into_iter();
    all.map(move |states| Phases { family, states })
}

/// The statuses of a resource that no request can set.
pub fn of_server<'d>(api: &Api<'d>, views: &Views<'d>) -> Vec<States> {
    let mut all = Vec::from_iter(views.read.iter().flat_map(|read| states(api, read)));
    all.retain(|states| !is_writable(api, views, &states.at));
    all
}

/// The name of a status that lists no values, and whose description or example tells of work.
pub fn unlisted<'d>(api: &Api<'d>, views: &Views<'d>) -> Option<&'d str> {
    let properties = api.all_properties(&views.read.as_ref()?.schema);
    let found = properties.iter().find(|(name, handle)| {
        let schema = api.schema(handle);
        let example = schema.example.and_then(|value| value.as_str());
        let mut texts = example.into_iter().chain([schema.description]);
        STATUS.is(name)
            && matches!(schema.form, Form::String)
            && schema.choices.is_empty()
            && !is_writable(api, views, &[(**name).to_owned()])
            && texts.any(|text| BEING_MADE.occurs_in(text))
    });
    Some(found?.0)
}

pub fn is_writable<'d>(api: &Api<'d>, views: &Views<'d>, way: &[String]) -> bool {
    let mut requests = [&views.create, &views.update].into_iter().flatten();
    requests.any(|request| {
        let mut body = request.clone();
        for name in way {
            // What is read as an object may be written as a word.
            if body.schema.is_scalar() {
                return true;
            }
            match body.property(api, name) {
                Some(inner) if !inner.schema.read_only => body = inner,
                _ => return false,
            }
        }
        true
    })
}

/// The statuses of `object` that list their values, likeliest first.
fn states<'d>(api: &Api<'d>, object: &Body<'d>) -> Vec<States> {
    let named = |body: &Body<'d>, words: &Words| -> Vec<Body<'d>> {
        let properties = api.all_properties(&body.schema);
        let name_for = |word| properties.keys().find(|name| is_same_name(name, word));
        let names = words.iter().filter_map(name_for);
        names.filter_map(|name| body.property(api, name)).collect()
    };
    let holders = named(object, &STATUS)
        .into_iter()
        .chain(named(object, &HOLDER));
    let nested = holders.flat_map(|holder| named(&holder, &STATUS));
    let all = named(object, &STATUS).into_iter().chain(nested);
    all.filter_map(|status| {
        let mut at = status.way().split_off(object.envelope.len());
        let variants = status.schema.object().map(|object| &object.variants);
        let tags: Vec<_> = (variants.into_iter().flatten())
            .filter_map(|variant| variant.tag.as_ref())
            .collect();
        at.extend(tags.first().map(|(property, _)| property.clone()));
        let values = status
            .schema
            .choices
            .iter()
            .chain(tags.iter().map(|(_, value)| value));
        let values: Vec<_> = values
            .filter_map(|value| Some(value.as_str()?.to_owned()))
            .collect();
        (!values.is_empty()).then_some(States { at, values })
    })
    .collect()
}

impl States {
    pub fn has(&self, words: &Words) -> bool {
        self.values.iter().any(|value| says(value, words))
    }

    fn those(&self, fits: impl Fn(&str) -> bool) -> Vec<String> {
        let values = self.values.iter();
        values.filter(|value| fits(value)).cloned().collect()
    }
}

/// Whether a status ends in one of these words, or is one with its object: `scaling-up`. Not one
/// that says how that ended, as `provisioning_failed` and `scaling_done` do.
fn says(value: &str, words: &Words) -> bool {
    let name = snake(value);
    let verb = name.split('_').next().filter(|text| text.ends_with("ing"));
    let is_over = is_failure(value)
        || [&FINISHED, &HALTED]
            .iter()
            .any(|words| words.occurs_in(value));
    words.ends(value) || verb.is_some_and(|verb| words.is(verb)) && !is_over
}

fn is_failure(value: &str) -> bool {
    FAILED.occurs_in(value) && !squash(value).starts_with("no")
}

impl Phases<'_, '_> {
    /// Whether a status such as `pending` ends by itself, and does not wait for a person.
    fn is_server_driven(&self) -> bool {
        let machine_words = [&BEING_MADE, &BEING_CHANGED, &BEING_DELETED, &SERVING];
        self.family
            .create
            .is_some_and(|create| create.answers("202"))
            || self.states.values.iter().any(|value| is_failure(value))
                && machine_words.iter().any(|words| self.states.has(words))
    }

    /// The wait through every status that passes by itself. Any other status ends it.
    fn wait(&self) -> Option<Status> {
        let is_pending = |value: &str| {
            says(value, &BEING_MADE)
                || says(value, &BEING_CHANGED)
                || NOT_YET.is(value) && self.is_server_driven()
        };
        let is_leaving = |value: &str| says(value, &BEING_DELETED) || DELETED.ends(value);
        let states = &self.states;
        let mut done = states.those(|value| {
            !is_pending(value) && !is_failure(value) && !is_leaving(value) && !NOT_YET.is(value)
        });
        done.sort_by_key(|value| !SERVING.is(value) && !ACTIVE.is(value));
        (!done.is_empty()).then(|| Status {
            at: states.at.clone(),
            done,
            failed: states.those(is_failure),
            pending: states.those(|value| is_pending(value) && !is_failure(value)),
        })
    }
}

/// `status: provisioning | active | error`.
fn made_in_steps(phases: &Phases) -> Option<Status> {
    phases.wait().filter(|_| phases.states.has(&BEING_MADE))
}

/// `status: pending | ready | failed`, or `new | active` after a 202. Not `pending | accepted`.
fn pending_on_the_server(phases: &Phases) -> Option<Status> {
    let states = &phases.states;
    let is_pending = states.values.iter().any(|value| NOT_YET.is(value));
    let settles = states.has(&SERVING) || states.has(&ACTIVE);
    // What runs and then finishes is a piece of work, which may be queued for any length of time.
    let is_work = states
        .values
        .iter()
        .any(|value| FINISHED.is(value) && !ACTIVE.is(value));
    phases
        .wait()
        .filter(|_| is_pending && settles && !is_work && phases.is_server_driven())
}

/// `status: active | resizing`.
fn changed_in_steps(phases: &Phases) -> Option<Status> {
    phases.wait().filter(|_| phases.states.has(&BEING_CHANGED))
}

/// `status: active | deleting`.
fn deleted_in_steps(phases: &Phases) -> Option<bool> {
    (phases.family.delete.is_some() && phases.states.has(&BEING_DELETED)).then_some(true)
}

/// Where a job's GET reports its end, if the document lists a status for success.
pub fn of_job<'d>(api: &Api<'d>, job: &Body<'d>) -> Option<Status> {
    states(api, job).into_iter().find_map(|states| {
        let status = Status {
            at: [job.way(), states.at.clone()].concat(),
            done: states.those(|value| FINISHED.is(value)),
            failed: states.those(|value| is_failure(value) || ABANDONED.is(value)),
            pending: Vec::new(),
        };
        (!status.done.is_empty()).then_some(status)
    })
}
