//! What kind of body a response has.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::signs::LONGEST_NOTICE;
use crate::rest::{Response, wire};

/// A body by what it holds. Content types are too often wrong to go by.
pub enum Body<'a> {
    Empty,
    Json(Json),
    Markup(Cow<'a, str>),
    Text(Cow<'a, str>),
    TooLarge,
}

impl<'a> Body<'a> {
    pub fn of(response: &'a Response) -> Self {
        let bytes = response.trimmed();
        if bytes.is_empty() {
            return Self::Empty;
        }
        if matches!(bytes[0], b'{' | b'[') && wire::has_too_many_values(bytes) {
            return Self::TooLarge;
        }
        if let Ok(json) = response.json() {
            return Self::Json(json);
        }
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_NOTICE)]);
        match text.starts_with('<') || text.contains("</") {
            true => Self::Markup(text),
            false => Self::Text(text),
        }
    }
}
