//! A request's body, and its bytes.

use hyper::body::Bytes;
use serde_json::Value as Json;

use super::{form, multipart};
use crate::rest::table::{Body, Part};

#[derive(Clone)]
pub enum Payload {
    /// Encoded last, so that hooks can change it.
    Tree(Body, Json),
    /// A hook's own, with its content type.
    Raw(String, Bytes),
}

impl Payload {
    /// The content type and the bytes, or why there can be none. `parts` says how a form spells
    /// its properties.
    pub fn encode(&self, parts: &[Part]) -> Result<(String, Bytes), String> {
        const FORM: &str = "application/x-www-form-urlencoded";
        let (encoding, json) = match self {
            Self::Raw(media, bytes) => return Ok((media.clone(), bytes.clone())),
            Self::Tree(encoding, json) => (encoding, json),
        };
        let (media, text) = match *encoding {
            Body::Json(media) => (media, json.to_string()),
            Body::MergePatch => ("application/merge-patch+json", json.to_string()),
            Body::JsonPatch => ("application/json-patch+json", json.to_string()),
            Body::Form => (FORM, form::encode(parts, json, false)?),
            Body::IndexedForm => (FORM, form::encode(parts, json, true)?),
            Body::Multipart(parts) => {
                let (media, bytes) = multipart::encode(parts, json)?;
                return Ok((media, bytes.into()));
            }
        };
        Ok((media.to_owned(), text.into()))
    }
}
