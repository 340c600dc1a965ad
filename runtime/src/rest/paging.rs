//! Reads a list to its end. A short page does not prove the end; an empty or repeated one does.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::call::{Caller, content};
use super::hooks::Stage;
use super::table::{Operation, Paging};
use super::{Request, Response, wire};
use crate::provider::Result;
use crate::value::Value;

/// All items, or the pages that hold the first `most`, and the first page's response. If that is no success there are no items.
pub async fn all_items(
    caller: Caller<'_>,
    operation: &Operation,
    paging: Paging,
    object: &Value,
    most: usize,
) -> Result<(Vec<Json>, Response)> {
    let first = caller.request(operation, object, &Value::Null, None)?;
    let response = caller.exchange(Stage::Read, object, first.clone()).await?;
    let mut walk = Walk {
        operation,
        paging,
        first,
        items: Vec::new(),
        seen: HashSet::new(),
        asked: HashSet::new(),
        pages: 0,
        linked: false,
    };
    let mut next = if response.is_success() {
        walk.take(&response)?
    } else {
        None
    };
    while let Some(request) = next.filter(|_| walk.items.len() < most) {
        let page = caller.exchange(Stage::Read, object, request).await?;
        // Some servers answer a page past the end with an error.
        let guessed = !walk.linked && matches!(paging, Paging::Page { .. } | Paging::Offset { .. });
        if guessed && matches!(page.status(), 404 | 416) {
            break;
        }
        next = walk.take(&page.or_error()?)?;
    }
    Ok((walk.items, response))
}

struct Walk<'a> {
    operation: &'a Operation,
    paging: Paging,
    first: Request,
    items: Vec<Json>,
    seen: HashSet<String>,
    asked: HashSet<String>,
    pages: usize,
    /// The server names its next pages, so a page that names none is the last.
    linked: bool,
}

impl Walk<'_> {
    /// Adds a page's items, and returns the request for the next page.
    fn take(&mut self, response: &Response) -> Result<Option<Request>> {
        let body = response.json()?;
        let page: &[Json] = match content(self.operation, &body) {
            Json::Array(page) => page,
            Json::Null => &[],
            // An envelope may leave out an empty list.
            other
                if other.is_object()
                    && !self.operation.response_envelope.is_empty()
                    && has_no_list(other) =>
            {
                &[]
            }
            other => {
                return Err(response.unexpected(&format!(
                    "It holds {} instead of a list.",
                    wire::type_name(other)
                )));
            }
        };
        let identity = |item: &Json| {
            item.get("id")
                .filter(|id| !id.is_null())
                .unwrap_or(item)
                .to_string()
        };
        let fresh = page
            .iter()
            .filter(|item| self.seen.insert(identity(item)))
            .count()
            > 0;
        if fresh {
            self.items.extend_from_slice(page);
        }
        self.pages += 1;
        // The first request names no page, so page 1 is a repeat unless the server counts from 0.
        let may_repeat =
            self.pages == 2 && !self.linked && matches!(self.paging, Paging::Page { .. });
        if !fresh && !page.is_empty() && !may_repeat {
            return Ok(None);
        }
        Ok(self
            .next(response, &body, page)
            .filter(|request| self.asked.insert(request.url())))
    }

    fn next(&mut self, response: &Response, body: &Json, page: &[Json]) -> Option<Request> {
        let in_body = if let Paging::NextUrl(names) = self.paging {
            wire::at(body, names).as_str()
        } else {
            None
        };
        if let Some(link) = next_link(response)
            .or(in_body)
            .filter(|link| !link.is_empty())
        {
            self.linked = true;
            return Some(self.first.follow(response, link));
        }
        let says_done = ["has_more", "hasMore", "has_next", "hasNext"]
            .iter()
            .any(|name| body[name] == false);
        let (parameter, value) = match self.paging {
            _ if self.linked || says_done => return None,
            Paging::Cursor { parameter, next } => (
                parameter,
                wire::text(wire::at(body, next)).filter(|c| !c.is_empty())?,
            ),
            _ if page.is_empty() => return None,
            Paging::After {
                parameter,
                property,
            } => (parameter, wire::text(&page.last()?[property])?),
            Paging::Page { parameter } => (parameter, self.pages.to_string()),
            Paging::Offset { parameter } => (parameter, self.items.len().to_string()),
            Paging::LinkHeader | Paging::NextUrl(_) => return None,
        };
        if matches!(self.paging, Paging::Cursor { .. })
            && (value.starts_with("http://") || value.starts_with("https://"))
        {
            return Some(self.first.follow(response, &value));
        }
        let mut request = self.first.clone();
        request.set_query(parameter, &value);
        Some(request)
    }
}

fn has_no_list(body: &Json) -> bool {
    let is_error = ["error", "message"]
        .iter()
        .any(|name| body[name].is_string());
    !is_error
        && body.as_object().is_some_and(|properties| {
            properties
                .values()
                .all(|value| value.as_array().is_none_or(Vec::is_empty))
        })
}

fn next_link(response: &Response) -> Option<&str> {
    // A URL may hold commas, so links are split at their opening bracket.
    let mut links = response
        .headers("link")
        .flat_map(|header| header.split('<'));
    links.find_map(|link| {
        let (url, parameters) = link.split_once('>')?;
        let mut parameters = parameters
            .split([';', ','])
            .filter_map(|parameter| parameter.split_once('='));
        let (_, relations) =
            parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("rel"))?;
        relations
            .trim()
            .trim_matches('"')
            .split(' ')
            .any(|relation| relation.eq_ignore_ascii_case("next"))
            .then_some(url)
    })
}
