//! The name under which a response gives back what a request calls otherwise.

use crate::base::names;
use crate::base::words::is_same_name;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::PAYLOAD;
use crate::openapi::normalise::{Api, Form, Handle, Properties};

/// A request's property, and the properties on both sides.
pub struct Sent<'a, 'd> {
    pub api: &'a Api<'d>,
    pub wire: &'a str,
    pub request: &'a Properties<'d>,
    pub response: &'a Properties<'d>,
}

type Spells = for<'d> fn(&Sent<'_, 'd>) -> Option<&'d str>;

const SPELLING: &[Rule<Spells>] = &[
    rule!(
        same_letters,
        "responses have the same name in another spelling"
    ),
    rule!(
        with_is_prefix,
        "responses put `is` before the property's name"
    ),
    rule!(
        other_payload_word,
        "responses use another word for the payload, such as `data` for `value`"
    ),
    rule!(
        object_for_id,
        "responses hold the whole object that this id refers to"
    ),
];

pub fn in_response<'d>(inference: &Inference, sent: &Sent<'_, 'd>) -> Option<Proposal<&'d str>> {
    inference.first(SPELLING, |rule| rule(sent))
}

impl<'d> Sent<'_, 'd> {
    /// The first property that fits, of those that only the response has.
    fn find(&self, fits: impl Fn(&str, &Handle<'d>) -> bool) -> Option<&'d str> {
        let mut properties = self.response.iter();
        let found = properties
            .find(|(name, handle)| fits(name, handle) && !self.request.contains_key(*name));
        Some(found?.0)
    }
}

/// `display_name`, read as `displayName`.
fn same_letters<'d>(sent: &Sent<'_, 'd>) -> Option<&'d str> {
    sent.find(|name, _| is_same_name(name, sent.wire))
}

/// `admin`, read as `is_admin`.
fn with_is_prefix<'d>(sent: &Sent<'_, 'd>) -> Option<&'d str> {
    let wanted = format!("is_{}", sent.wire);
    sent.find(|name, _| is_same_name(name, &wanted))
}

/// `value`, read as `data`.
fn other_payload_word<'d>(sent: &Sent<'_, 'd>) -> Option<&'d str> {
    let is_payload = |name: &str, handle: &Handle<'d>| {
        PAYLOAD.iter().any(|word| word == name) && {
            let schema = sent.api.schema(handle);
            matches!(schema.form, Form::String) && !schema.write_only
        }
    };
    is_payload(sent.wire, sent.request.get(sent.wire)?).then(|| sent.find(is_payload))?
}

/// `site_id`, read as `site: {id}`; or `tag_ids`, read as `tags: [{id}]`.
fn object_for_id<'d>(sent: &Sent<'_, 'd>) -> Option<&'d str> {
    let (api, name) = (sent.api, names::snake(sent.wire));
    let referred = match name.strip_suffix("_id") {
        Some(one) => one.to_owned(),
        None => names::plural(name.strip_suffix("_ids")?),
    };
    let has_id = |handle: &Handle<'d>| {
        let mut schema = api.schema(handle);
        if let Form::Array(items) = &schema.form {
            schema = api.schema(items);
        }
        api.all_properties(&schema).contains_key("id")
    };
    sent.find(|other, handle| is_same_name(other, &referred) && has_id(handle))
}
