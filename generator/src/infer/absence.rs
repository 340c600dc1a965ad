//! How a deleted object reads, where that is not a 404.

use super::body::Body;
use super::family::Family;
use super::rule::{Inference, Proposal, Rule, rule};
use super::statuses;
use super::views::Views;
use super::vocabulary::{BEING_DELETED, DELETED, DELETED_FLAG, DELETED_TIME, TERMINATED, TO_COME};
use crate::base::words::Words;
use crate::openapi::normalise::{Api, Form};
use crate::spec::Gone;

struct Deleted<'a, 'd> {
    api: &'a Api<'d>,
    family: &'a Family<'d>,
    views: &'a Views<'d>,
    read: &'a Body<'d>,
}

const SIGNS: &[Rule<fn(&Deleted) -> Option<Gone>>] = &[
    rule!(
        time_of_deletion,
        "the object has a timestamp that records its deletion"
    ),
    rule!(
        deleted_flag,
        "the object has a boolean that marks it as deleted"
    ),
    rule!(
        deleted_status,
        "one of the object's statuses means that it was deleted"
    ),
    rule!(null_result, keyword "nullable", "the read response may have null in place of the object"),
];

pub fn gone<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    views: &Views<'d>,
) -> Option<Proposal<Gone>> {
    // What cannot be deleted here could never be made again either, if it were taken for gone.
    family.delete?;
    let deleted = Deleted {
        api: inference.api,
        family,
        views,
        read: views.read.as_ref()?,
    };
    inference.first(SIGNS, |rule| rule(&deleted))
}

impl Deleted<'_, '_> {
    /// A property that the server sets once the object is deleted.
    fn mark(&self, words: &Words, fits: fn(&Form) -> bool) -> Option<Gone> {
        let properties = self.api.all_properties(&self.read.schema);
        let name = properties.keys().find(|name| words.is(name))?;
        let (schema, way) = (
            self.read.property(self.api, name)?.schema,
            vec![name.to_string()],
        );
        let create = self.views.create.as_ref();
        let is_shared =
            create.is_some_and(|body| body.schema.identity == self.read.schema.identity);
        // A switch that a request can set is the user's, and its object is still there.
        let is_servers = is_shared && !matches!(schema.form, Form::Boolean)
            || !statuses::is_writable(self.api, self.views, &way);
        (is_servers && fits(&schema.form) && !TO_COME.occurs_in(schema.description))
            .then_some(Gone::Set(way))
    }
}

/// `deleted_at`, unless it is when the object will be deleted.
fn time_of_deletion(deleted: &Deleted) -> Option<Gone> {
    deleted.mark(&DELETED_TIME, |form| {
        matches!(form, Form::String | Form::Integer | Form::Number)
    })
}

/// `deleted: true`.
fn deleted_flag(deleted: &Deleted) -> Option<Gone> {
    deleted.mark(&DELETED_FLAG, |form| matches!(form, Form::Boolean))
}

/// `status: active | deleted`.
fn deleted_status(deleted: &Deleted) -> Option<Gone> {
    let mut all = statuses::of_server(deleted.api, deleted.views).into_iter();
    all.find_map(|states| {
        let is_final = |value: &&String| {
            DELETED.is(value) || TERMINATED.is(value) && states.has(&BEING_DELETED)
        };
        Some(Gone::Field {
            is: states.values.iter().find(is_final)?.clone(),
            at: states.at,
        })
    })
}

/// `{result: Pet | null}`.
fn null_result(deleted: &Deleted) -> Option<Gone> {
    (deleted.read.schema.nullable && !deleted.family.search).then_some(Gone::Empty)
}
