//! Whether an answer is the API's own. Every read, write, poll and page is judged here.
//!
//! A login page, a proxy's 404 and an error in a 200 prove nothing. A response that is in doubt
//! carries the reason, and from then on is neither a success nor a sign that its object is gone.

pub mod body;
mod gone;
pub mod signs;
#[cfg(test)]
mod tests;

use serde_json::Value as Json;

pub use gone::{
    advice, denies_deletion, is_hollow, is_set, is_tombstone, matches_nothing, says_gone,
};

use super::client::url;
use super::progress::{Progress, progress, reports_progress};
use super::table::{Field, Kind, Media, Mode, Names, Operation, Status};
use super::{Client, Request, Response, wire};
use crate::provider::Result;
use crate::rest::wire::content;
use body::Body;

const ERROR: &str = "The response reports an error.";
const SIGN_IN: &str = "The response asks to sign in, or says that the service is down.";
const WEB_PAGE: &str =
    "The response body is not JSON but a web page, such as a login page or a proxy's error page.";
const NOTHING: &str = "The response has none of the object's properties.";

/// What a request was sent for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To be shown an object.
    Read,
    /// To be shown a part of a list.
    Page,
    /// To make or change an object, which the answer may show.
    Write,
    /// To have something done, whatever the answer shows.
    Effect,
    /// To be told how a job is getting on.
    Poll,
}

/// What the API's own answer to a request would look like.
#[derive(Clone, Copy)]
pub struct Expected<'a> {
    pub purpose: Purpose,
    pub operation: &'a Operation,
    pub fields: &'static [Field],
    /// The attribute that tells the object from its siblings, if it has one.
    pub key: Names,
    /// Where a job is said to report its progress.
    pub status: Option<&'a Status>,
}

impl Expected<'_> {
    pub const JOB: Expected<'static> = Expected {
        purpose: Purpose::Poll,
        operation: &Operation::new("GET", "").answers(Media::Json),
        fields: &[],
        key: &[],
        status: None,
    };

    /// Returns the response, marked if it is in doubt.
    pub async fn judge(
        self,
        client: Client<'_>,
        request: &Request,
        mut response: Response,
    ) -> Result<Response> {
        response.doubt = match response.status() {
            303 => self.doubt_of_redirect(client, request, &response).await?,
            _ => self.doubt(&response),
        };
        Ok(response)
    }

    fn doubt(self, response: &Response) -> Option<String> {
        match response.status() {
            404 | 410 if response.status_is_set => None,
            404 | 410 => detour(response).or_else(|| self.doubt_of_absence(response)),
            200..300 if response.redirected_from.is_some() && signs::is_login(&response.url) => {
                Some("The request was redirected to a login page.".to_owned())
            }
            200..300 => self.doubt_of_success(response),
            _ => None,
        }
    }

    /// A 303 says that a write is done, but a gateway also sends one to its login page.
    async fn doubt_of_redirect(
        self,
        client: Client<'_>,
        request: &Request,
        response: &Response,
    ) -> Result<Option<String>> {
        let doubt = |reason: &str| Ok(Some(format!("The response is a redirect {reason}.")));
        let Some(location) = response.header("location") else {
            return doubt("with no Location header");
        };
        let next = request.follow(response, location);
        if url::origin(&next.url()) != url::origin(&response.url) {
            return doubt("to another origin");
        }
        if signs::is_login(&next.url()) {
            return doubt("to a login page");
        }
        let seen = client.exchange(next).await?;
        let is_own = match seen.status() {
            // The object may be deleted, or not yet readable.
            404 | 410 => url::is_near(&seen.url, &response.url) && self.doubt(&seen).is_none(),
            _ => {
                let result = Self {
                    purpose: Purpose::Poll,
                    ..self
                };
                seen.is_success()
                    && !seen.is_elsewhere
                    && matches!(Body::of(&seen), Body::Json(_))
                    && result.doubt(&seen).is_none()
            }
        };
        match is_own {
            true => Ok(None),
            false => doubt("to something that is not part of the API, such as a login page"),
        }
    }

    fn doubt_of_absence(self, response: &Response) -> Option<String> {
        let Operation {
            not_found,
            not_found_has,
            ..
        } = *self.operation;
        let is_html = response
            .header("content-type")
            .is_some_and(|media| media.contains("html"));
        match Body::of(response) {
            Body::Empty => None,
            Body::TooLarge => Some(wire::too_many_values()),
            Body::Markup(_) | Body::Text(_) if not_found == Some(Media::Markup) => None,
            Body::Markup(_) => Some(WEB_PAGE.to_owned()),
            Body::Text(_) if is_html && not_found.is_none() => Some(WEB_PAGE.to_owned()),
            Body::Text(_) => (not_found == Some(Media::Json)).then(|| {
                "The response body is plain text, and the API's documented 404 is JSON.".to_owned()
            }),
            Body::Json(json) => {
                let is_alike = not_found_has.is_empty()
                    || wire::is_blank(&json)
                    || not_found_has.iter().any(|name| json.get(name).is_some());
                (!is_alike).then(|| {
                    let names = not_found_has.join("`, `");
                    format!(
                        "The response lacks the properties of the API's documented 404: `{names}`."
                    )
                })
            }
        }
    }

    fn doubt_of_success(self, response: &Response) -> Option<String> {
        // A page is parsed row by row, and `doubt_of_page` then has what is around the rows.
        if self.purpose == Purpose::Page {
            return None;
        }
        // No gateway says "created", and to doubt that could lose the new object.
        let is_created = response.status() == 201;
        let answers = self.operation.answers;
        let doubt = match Body::of(response) {
            Body::TooLarge => return Some(wire::too_many_values()),
            _ if is_created && self.purpose != Purpose::Read => None,
            Body::Empty => None,
            Body::Markup(_) if answers != Some(Media::Markup) => Some(WEB_PAGE),
            Body::Markup(text) | Body::Text(text) if signs::turns_away(&text) => Some(SIGN_IN),
            Body::Markup(_) => None,
            Body::Text(text) => {
                // One word is an id, or a status.
                let is_unexplained = answers == Some(Media::Json)
                    && text.contains(char::is_whitespace)
                    && !signs::affirms(&text);
                is_unexplained.then_some("The response body is not JSON but text.")
            }
            Body::Json(json) => self.doubt_of_json(response, &json),
        };
        doubt.map(str::to_owned)
    }

    fn doubt_of_json(self, response: &Response, body: &Json) -> Option<&'static str> {
        let object = content(self.operation, body);
        let has_ended = self.status.is_some()
            && !matches!(progress(body, self.status), Some(Progress::Running));
        if self.purpose == Purpose::Poll && (has_ended || reports_progress(body))
            || self.is_shown(object)
        {
            return None;
        }
        if signs::reports_failure(body) || signs::reports_failure(object) {
            return (!self.is_failed_object(object)).then_some(ERROR);
        }
        if signs::is_notice(body) && signs::turns_away(&body.to_string()) {
            return Some(SIGN_IN);
        }
        // A name alone may be an error's, so a read that is to show more must do so.
        let is_identified = signs::has_identity(object) && self.knows_any(object);
        let is_explained = self.strangers(object).any(signs::is_explanation);
        if !object.is_object() || is_identified && !is_explained {
            return None;
        }
        let is_whole = self.operation.returns_object && self.operation.returns_only.is_none();
        let is_wanting = match self.purpose {
            Purpose::Read if is_whole && self.readable().next().is_some() => {
                let is_strange = !self.knows_any(object) && !wire::is_blank(object);
                let mut marks = self.marks().peekable();
                let is_bare = match is_explained {
                    true => !marks.all(|field| is_present(field, object)),
                    false => {
                        marks.peek().is_some() && !marks.any(|field| is_present(field, object))
                    }
                };
                is_strange || is_bare
            }
            Purpose::Write if is_whole && self.operation.answers == Some(Media::Json) => {
                let mut parts = object.as_object()?.values();
                response.status() == 200
                    && !is_identified
                    && response.header("location").is_none()
                    && self.strangers(object).next().is_some()
                    && !parts.any(|part| self.knows_any(part))
                    && !signs::names_something(object)
                    && !signs::is_affirmation(body)
            }
            Purpose::Poll => {
                // An operation that is still running may leave out `done`, and show only its name.
                let is_running = self.status.is_some_and(|status| status.at == ["done"])
                    && body["name"].is_string()
                    && signs::sentence(body).is_none();
                response.status() != 202
                    && !is_running
                    && !wire::is_blank(body)
                    && signs::is_notice(body)
                    && !signs::is_affirmation(body)
            }
            _ => false,
        };
        is_wanting.then_some(match self.purpose {
            Purpose::Poll => "The response says nothing about the job.",
            _ => NOTHING,
        })
    }

    /// Whether `json` has a property of the object's that no error would have.
    fn is_shown(self, json: &Json) -> bool {
        json.as_object().into_iter().flatten().any(|(name, value)| {
            !value.is_null() && !signs::is_common(name) && wire::declares(self.fields, name)
        })
    }

    /// An object may itself be in a state of failure, and say so with an error's words.
    fn is_failed_object(self, json: &Json) -> bool {
        let is_explained = self.strangers(json).any(signs::is_explanation);
        if signs::has_identity(json) {
            let mut marks = self.marks().peekable();
            let is_complete = marks.peek().is_some() && marks.all(|field| is_present(field, json));
            // What an action or a job gives back is not described, but has more than an error has.
            let is_other = self.purpose == Purpose::Effect && !signs::is_notice(json);
            return !is_explained || is_complete || is_other && json.get("id").is_some();
        }
        self.purpose == Purpose::Read
            && !is_explained
            && self.knows_any(json)
            && self.marks().next().is_none()
            && self.readable().all(|field| signs::is_common(field.wire))
    }

    fn readable(self) -> impl Iterator<Item = &'static Field> {
        let fields = self.fields.iter();
        fields.filter(|field| !field.unread && !field.parameter && !field.write_only)
    }

    /// The properties that the object is never without. Servers leave out a zero or a false.
    fn marks(self) -> impl Iterator<Item = &'static Field> {
        let is_item = self.key.is_empty() && self.operation.path.ends_with('}');
        self.readable().filter(move |field| {
            self.key.first() == Some(&field.name)
                || is_item && field.wire == "id"
                || field.mode == Mode::Required && matches!(field.kind, Kind::String)
        })
    }

    fn knows_any(self, json: &Json) -> bool {
        names(json).any(|name| wire::declares(self.fields, name))
    }

    /// The properties of `json` that are not the object's.
    fn strangers(self, json: &Json) -> impl Iterator<Item = &str> {
        let fields = self.fields;
        names(json).filter(move |name| !wire::declares(fields, name))
    }
}

/// Judges what is around a page's rows. An error beside them means that some may be missing.
pub fn doubt_of_page(outline: &Json) -> Option<&'static str> {
    let is_partial = ["incomplete_results", "partial", "timed_out"]
        .iter()
        .any(|name| outline[name] == true)
        || !wire::is_blank(&outline["unreachable"]);
    match signs::reports_failure(outline) {
        true => Some(ERROR),
        false => is_partial.then_some("The response says that the list is incomplete."),
    }
}

/// Whether a body is a message to the reader, which an envelope without its list is not.
pub fn is_only_a_message(body: &Json) -> bool {
    signs::is_notice(body) && signs::sentence(body).is_some() && !signs::is_affirmation(body)
}

/// Why this response cannot speak for what was asked, if it came from some other place.
pub fn detour(response: &Response) -> Option<String> {
    if response.is_elsewhere {
        return Some("The response came from another origin, to which the provider sends no credentials. If the API has moved, change the provider's endpoint.".to_owned());
    }
    // A redirect that adds a slash or a prefix still leads to the same object.
    let asked = response.redirected_from.as_ref()?;
    (url::last_segment(asked) != url::last_segment(&response.url))
        .then(|| "The response came from another path, after a redirect.".to_owned())
}

fn names(json: &Json) -> impl Iterator<Item = &str> {
    let properties = json.as_object().into_iter().flatten();
    properties.map(|(name, _)| name.as_str())
}

fn is_present(field: &Field, json: &Json) -> bool {
    field.variant || !wire::property(field, json).is_null()
}
