//! A status that passes through states, and what is waited for because of it.

use serde_json::Value as Json;

use super::body::Body;
use super::family::Family;
use super::rule::{Inference, Proposal, Rule, rule};
use super::shapes::parts::is_own_part;
use super::views::Views;
use super::vocabulary::{
    ABANDONED, ACTIVE, BEING_CHANGED, BEING_DELETED, BEING_MADE, CHOICES, DELETED, FAILED,
    FINISHED, HALTED, LASTING, LIFE, NOT_YET, SERVING, SETTLED, STATUS, STATUS_VALUE,
};
use crate::base::names::{singular, snake, squash};
use crate::base::words::{Words, is_same_name, last_word};
use crate::openapi::normalise::{Api, Form, Schema};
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
        "one of the object's statuses means that the server is still creating it"
    ),
    rule!(
        pending_on_the_server,
        "the object starts as pending, and the server itself ends that status"
    ),
    rule!(
        changed_in_steps,
        "one of the object's statuses means that the server is still changing it"
    ),
    rule!(
        other_work_in_steps,
        "one of the object's statuses means work in progress, and that work can fail"
    ),
];

const LINGERS: &[Rule<fn(&Phases) -> Option<bool>>] = &[rule!(
    deleted_in_steps,
    "one of the object's statuses means that the server is still deleting it"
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
    let all = of_noun(api, views, family.noun()).into_iter();
    all.map(move |states| Phases { family, states })
}

/// The statuses of a resource that no request can set.
pub fn of_server<'d>(api: &Api<'d>, views: &Views<'d>) -> Vec<States> {
    of_noun(api, views, "")
}

/// The same, with those that are named for the resource, as `cluster_status` is.
fn of_noun<'d>(api: &Api<'d>, views: &Views<'d>, noun: &str) -> Vec<States> {
    let mut all = Vec::from_iter(views.read.iter().flat_map(|read| states(api, read, noun)));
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
            && values(&schema).next().is_none()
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
fn states<'d>(api: &Api<'d>, object: &Body<'d>, noun: &str) -> Vec<States> {
    let named = |body: &Body<'d>, fits: &dyn Fn(&str) -> bool| -> Vec<Body<'d>> {
        let properties = api.all_properties(&body.schema);
        let mut names: Vec<_> = properties.keys().filter(|name| fits(name)).collect();
        let rank = |name: &str| STATUS.iter().position(|word| is_same_name(name, word));
        names.sort_by_key(|name| rank(name).unwrap_or(usize::MAX));
        (names
            .into_iter()
            .filter_map(|name| body.property(api, name)))
        .collect()
    };
    let is_status = |name: &str| is_own_status(name, noun);
    let holders = named(object, &|name| {
        is_status(name) || LIFE.is(name) || is_own_part(name, noun)
    });
    let nested = holders.iter().flat_map(|holder| named(holder, &is_status));
    // `status: {value, message}` holds it under a word that says nothing by itself.
    let statuses = named(object, &is_status);
    let boxed = (statuses.iter()).flat_map(|status| named(status, &|name| STATUS_VALUE.is(name)));
    let all = statuses.iter().cloned().chain(nested).chain(boxed);
    all.filter_map(|status| {
        let mut at = status.way().split_off(object.envelope.len());
        let variants = status.schema.object().map(|object| &object.variants);
        let tags: Vec<_> = (variants.into_iter().flatten())
            .filter_map(|variant| variant.tag.as_ref())
            .collect();
        at.extend(tags.first().map(|(property, _)| property.clone()));
        let values = values(&status.schema).chain(tags.iter().map(|(_, value)| value));
        let values: Vec<_> = values
            .filter_map(|value| Some(value.as_str()?.to_owned()))
            .collect();
        (!values.is_empty()).then_some(States { at, values })
    })
    .collect()
}

/// `status`, `cluster_state` in a cluster, or `deployment_status`; but not `billing_status`.
fn is_own_status(name: &str, noun: &str) -> bool {
    if STATUS.is(name) {
        return true;
    }
    let (name, noun) = (snake(name), singular(&snake(noun)));
    name.rsplit_once('_').is_some_and(|(subject, last)| {
        STATUS.is(last)
            && (LIFE.is(subject) || is_same_name(subject, &noun) || subject == last_word(&noun))
    })
}

/// The values that a schema lists, in `enum` or in an extension such as `x-extensible-enum`.
pub fn values<'a>(schema: &'a Schema) -> impl Iterator<Item = &'a Json> {
    let keywords = schema.node.and_then(Json::as_object).into_iter().flatten();
    let lists = keywords.filter(|(key, _)| key.starts_with("x-") && CHOICES.ends(key));
    let listed = lists.filter_map(|(_, values)| values.as_array()).flatten();
    let listed = listed.map(|entry| entry.get("value").unwrap_or(entry));
    let others = listed.filter(|value| !schema.choices.contains(value));
    schema.choices.iter().chain(others)
}

impl States {
    /// A value without the words that all begin with, as in `CLUSTER_STATE_PENDING`.
    fn bare(&self, value: &str) -> String {
        let name = snake(value);
        let is_shared = |front: &&str| {
            self.values
                .iter()
                .all(|other| snake(other).starts_with(front))
        };
        let fronts = name.rmatch_indices('_').map(|(end, _)| &name[..=end]);
        let front = fronts.filter(|_| self.values.len() > 1).find(is_shared);
        name[front.map_or(0, str::len)..].to_owned()
    }

    fn is_not_yet(&self, value: &str) -> bool {
        NOT_YET.is(&self.bare(value))
    }

    /// `syncing`, `sync_in_progress` or `warming_up`; but not `running`, or `awaiting_approval`.
    fn names_work(&self, value: &str) -> bool {
        let name = self.bare(value);
        let verbs = [name.split('_').next().unwrap_or_default(), last_word(&name)];
        let is_work =
            verbs.iter().any(|verb| verb.ends_with("ing")) || name.ends_with("_in_progress");
        let is_lasting = [&LASTING, &FINISHED, &HALTED]
            .iter()
            .any(|words| words.occurs_in(&name));
        is_work
            && !is_lasting
            && !is_failure(value)
            && !says(value, &BEING_DELETED)
            && !NOT_YET.is(&name)
    }

    /// What runs and then finishes is a piece of work, which may take any length of time.
    fn are_of_work(&self) -> bool {
        let mut names = self.values.iter().map(|value| self.bare(value));
        names.any(|name| FINISHED.is(&name) && !ACTIVE.is(&name))
    }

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

    /// Whether any other word for work is the server's too, which an order's `shipping` is not.
    fn may_fail_at_work(&self) -> bool {
        let states = &self.states;
        let may_fail = states.values.iter().any(|value| is_failure(value));
        // With no word for being ready, the word in question may be that one.
        let settles = [&SERVING, &ACTIVE, &SETTLED]
            .iter()
            .any(|words| states.has(words));
        settles && (may_fail || self.is_server_driven()) && !states.are_of_work()
    }

    /// The wait through every status that passes by itself. Any other status ends it.
    fn wait(&self) -> Option<Status> {
        let is_pending = |value: &str| {
            says(value, &BEING_MADE)
                || says(value, &BEING_CHANGED)
                || self.states.is_not_yet(value) && self.is_server_driven()
                || self.states.names_work(value) && self.may_fail_at_work()
        };
        let is_leaving = |value: &str| says(value, &BEING_DELETED) || DELETED.ends(value);
        let states = &self.states;
        let mut done = states.those(|value| {
            !is_pending(value)
                && !is_failure(value)
                && !is_leaving(value)
                && !states.is_not_yet(value)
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
    let is_pending = states.values.iter().any(|value| states.is_not_yet(value));
    let settles = states.has(&SERVING) || states.has(&ACTIVE);
    phases
        .wait()
        .filter(|_| is_pending && settles && !states.are_of_work() && phases.is_server_driven())
}

/// `status: active | resizing`.
fn changed_in_steps(phases: &Phases) -> Option<Status> {
    phases.wait().filter(|_| phases.states.has(&BEING_CHANGED))
}

/// `status: syncing | active | error`. Not `trialing | active | canceled`.
fn other_work_in_steps(phases: &Phases) -> Option<Status> {
    let states = &phases.states;
    let is_at_work = states.values.iter().any(|value| states.names_work(value));
    phases
        .wait()
        .filter(|_| is_at_work && phases.may_fail_at_work())
}

/// `status: active | deleting`.
fn deleted_in_steps(phases: &Phases) -> Option<bool> {
    (phases.family.delete.is_some() && phases.states.has(&BEING_DELETED)).then_some(true)
}

/// Where a job's GET reports its end, if the document lists a status for success.
pub fn of_job<'d>(api: &Api<'d>, job: &Body<'d>) -> Option<Status> {
    states(api, job, "").into_iter().find_map(|states| {
        let status = Status {
            at: [job.way(), states.at.clone()].concat(),
            done: states.those(|value| FINISHED.is(value)),
            failed: states.those(|value| is_failure(value) || ABANDONED.is(value)),
            pending: Vec::new(),
        };
        (!status.done.is_empty()).then_some(status)
    })
}
