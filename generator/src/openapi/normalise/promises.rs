//! What the document says of an operation's answers, by which they are told from a proxy's.

use serde_json::Value as Json;

use crate::openapi::load::follow;
use crate::spec::{Media, Names};

pub struct Promises {
    pub success: Option<Media>,
    /// The media types under which a success is offered as JSON.
    pub json_media: Vec<String>,
    pub not_found: Option<Media>,
    /// The properties that a 404 must have.
    pub not_found_has: Names,
}

impl Promises {
    pub fn of(tree: &Json, responses: &Json, successes: &[&Json]) -> Self {
        let has_own_success = responses
            .as_object()
            .is_some_and(|all| all.keys().any(|status| status.starts_with('2')));
        let fallback = responses.get("default").filter(|_| has_own_success);
        let not_found = ["404", "4XX", "4xx"]
            .into_iter()
            .find_map(|status| responses.get(status))
            .or(fallback)
            .and_then(|response| follow(tree, response));
        let required = not_found
            .into_iter()
            .flat_map(|response| bodies(tree, response))
            .find_map(|(_, schema)| schema["required"].as_array());
        Self {
            success: loosest(tree, successes),
            json_media: successes
                .iter()
                .flat_map(|response| bodies(tree, response))
                .map(|(name, _)| name.clone())
                .filter(|name| name.contains("json") || name.contains('*'))
                .collect(),
            not_found: loosest(tree, not_found.as_slice()),
            not_found_has: required
                .into_iter()
                .flatten()
                .filter_map(|name| Some(name.as_str()?.to_owned()))
                .collect(),
        }
    }
}

/// A response's media types, each with its schema.
fn bodies<'d>(tree: &'d Json, response: &'d Json) -> impl Iterator<Item = (&'d String, &'d Json)> {
    let content = response["content"].as_object().into_iter().flatten();
    content.filter_map(|(name, body)| Some((name, follow(tree, &body["schema"])?)))
}

/// Of several responses, the one that promises least decides.
fn loosest(tree: &Json, responses: &[&Json]) -> Option<Media> {
    let all: Vec<_> = responses
        .iter()
        .filter_map(|response| media(tree, response))
        .collect();
    [Media::Markup, Media::Text, Media::Json]
        .into_iter()
        .find(|media| all.contains(media))
}

/// Providers ask for JSON, so that is what they get wherever it is offered.
fn media(tree: &Json, response: &Json) -> Option<Media> {
    let offers: Vec<_> = bodies(tree, response).collect();
    let json = offers
        .iter()
        .find(|(name, schema)| name.contains("json") || name.contains('*') && !schema.is_null());
    let is_markup = |name: &str| name.contains("html") || name.contains("xml");
    match json {
        Some((_, schema)) if schema["type"] == "string" => Some(Media::Text),
        Some(_) => Some(Media::Json),
        None if offers.iter().any(|(name, _)| is_markup(name)) => Some(Media::Markup),
        None => offers.first().map(|_| Media::Text),
    }
}
