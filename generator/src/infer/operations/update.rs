//! Which of several writes is an object's update.

use std::cmp::Reverse;

use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::openapi::normalise::{Api, Method};
use crate::spec::{Encoding, Place};

/// The write that can change most. Among equals the first wins, so a PATCH should come first, as it
/// leaves most alone.
pub fn widest<'d>(
    api: &Api<'d>,
    candidates: impl IntoIterator<Item = Option<Op<'d>>>,
) -> Option<Op<'d>> {
    candidates
        .into_iter()
        .flatten()
        .filter_map(|write| Some((reach(api, write)?, write)))
        .min_by_key(|(reach, write)| {
            let is_post = write.method == Method::Post;
            (write.deprecated, is_post, Reverse(*reach))
        })
        .map(|(_, write)| write)
}

/// None for a write that can carry no value.
fn reach<'d>(api: &Api<'d>, write: Op<'d>) -> Option<usize> {
    match &write.request {
        Some(content) if content.encoding == Some(Encoding::JsonPatch) => Some(1),
        Some(_) => Some(1 + Body::request(api, write)?.names(api).len()),
        None => {
            let mut parameters = write.parameters.iter();
            parameters
                .any(|parameter| parameter.place == Place::Query)
                .then_some(0)
        }
    }
}
